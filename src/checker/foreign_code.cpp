#include "checker/foreign_code.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "checker/process.hpp"
#include "diagnostics/function_names.hpp"
#include "diagnostics/symbolizer.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/image.hpp"
#include "runtime/core/layout.hpp"

namespace heddle::runtime {
namespace {

const link_map* libraryOf(const void* code) {
  Dl_info symbol{};
  void* library = nullptr;
  dladdr1(code, &symbol, &library, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(library);
}

void addWithNeeds(const link_map* library, std::vector<const link_map*>& libraries) {
  if (library == nullptr || std::ranges::count(libraries, library) != 0) return;
  libraries.push_back(library);
  Address names = 0;
  for (const ElfW(Dyn)* entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
  }
  for (const ElfW(Dyn)* entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag != DT_NEEDED) continue;
    void* const handle =
        dlopen(pointerTo<char>(names + entry->d_un.d_val), RTLD_LAZY | RTLD_NOLOAD);
    link_map* needed = nullptr;
    if (handle != nullptr) dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&needed));
    addWithNeeds(needed, libraries);
  }
}

// Those that the runtime itself may run. The program reaches them only through its imports.
std::vector<const link_map*> librariesOfRuntime() {
  const link_map* const own = libraryOf(reinterpret_cast<const void*>(&forbidForeignCode));
  std::vector<const link_map*> libraries;
  addWithNeeds(own, libraries);
  addWithNeeds(libraryOf(dlsym(RTLD_DEFAULT, "malloc")), libraries);
  // It is the executable's first library, so only the kernel's and the preloaded ones come before.
  for (const link_map* earlier = own; earlier->l_prev != nullptr; earlier = earlier->l_prev) {
    addWithNeeds(earlier, libraries);
  }
  return libraries;
}

int addIfForeign(dl_phdr_info* library, std::size_t /*size*/, void* trusted) {
  const auto isThis = [&](const link_map* other) { return other->l_addr == library->dlpi_addr; };
  const bool isExecutable = library->dlpi_addr == 0;
  if (isExecutable ||
      std::ranges::any_of(*static_cast<std::vector<const link_map*>*>(trusted), isThis)) {
    return 0;
  }
  const auto pageSize = static_cast<Address>(getpagesize());
  for (const ElfW(Phdr) & header : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    if (header.p_type != PT_LOAD || (header.p_flags & PF_X) == 0) continue;
    const Address begin = library->dlpi_addr + header.p_vaddr;
    process().foreign.code.push_back({begin / pageSize * pageSize, begin + header.p_memsz});
  }
  return 0;
}

std::string describeShared(Address target) {
  Dl_info symbol{};
  dladdr(pointerTo(target), &symbol);
  const std::string library = std::filesystem::path(symbol.dli_fname).filename();
  if (symbol.dli_sname == nullptr) return fmt::format("a call into {}", library);
  return fmt::format("a call to `{}` in {}", demangled(symbol.dli_sname), library);
}

}  // namespace

void forbidForeignCode() {
  // Such a thread would crash in the pages that are guarded below.
  process().foreign.hasStartedThread = __libc_single_threaded == 0;
  if (process().foreign.hasStartedThread) return;
  process().foreign.code.push_back(linkedRange("foreign"));
  std::vector<const link_map*> trusted = librariesOfRuntime();
  dl_iterate_phdr(addIfForeign, &trusted);
  for (const auto [begin, end] : process().foreign.code) {
    if (begin != end && mprotect(pointerTo(begin), end - begin, PROT_READ) != 0)
      giveUp("cannot guard the code that Heddle did not compile");
  }
}

void rejectIfForeign(Address target) {
  if (std::ranges::none_of(process().foreign.code,
                           [&](Range code) { return code.contains(target); }))
    return;
  if (!isInImage(target))
    unsupported(describeShared(target) + ", which was not compiled by `heddle cc`");
  unsupported(fmt::format(
      "a call to `{}`, which is assembly or was not compiled by this version of `heddle cc`",
      Symbolizer().functionAt(target).function));
}

void rejectEarlyThreads() {
  if (process().foreign.hasStartedThread)
    unsupported("a thread that a prebuilt library starts while it is loaded");
}

}  // namespace heddle::runtime
