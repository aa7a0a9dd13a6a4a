#include "runtime/core/layout.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include "runtime/core/fatal.hpp"

namespace heddle::runtime {

void mapFixed(Address begin, std::uint64_t size) {
  void* const wanted = pointerTo(begin);
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  if (mmap(wanted, size, PROT_READ | PROT_WRITE, flags, -1, 0) != wanted) {
    giveUp(
        fmt::format("cannot reserve address space at {:#x}: {}. Heddle needs a 47-bit address "
                    "space, no `ulimit -v`, and vm.overcommit_memory other than 2",
                    begin, std::strerror(errno)));
  }
}

}  // namespace heddle::runtime
