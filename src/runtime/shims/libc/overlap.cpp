#include "runtime/shims/libc/overlap.hpp"

namespace heddle::runtime {

// What the passes make of `llvm.memcpy`.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] void __heddle_copy_disjoint(void* to, const void* from,
                                                                      std::uint64_t size) {
  requireDisjoint(to, from, size);
  copyBytes(to, from, size);
}

}  // namespace heddle::runtime
