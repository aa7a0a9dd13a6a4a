#include "checker/imports.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string>

#include "checker/foreign_code.hpp"
#include "checker/launch.hpp"
#include "checker/plain_run.hpp"
#include "checker/unchecked.hpp"
#include "runtime/core/image.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/translation/library_code.hpp"

namespace heddle::runtime {
namespace {

// Nothing is mapped here. A symbol's trap follows from its index, so that it has just one.
constexpr Address kTraps = kStacksBase - (std::uint64_t{1} << 28);
constexpr Address kTrapSpacing = 16;
constexpr Address kTrapsSize = kTrapSpacing << 20;

const char* nameOf(std::uint64_t symbol) { return image().names + image().symbols[symbol].st_name; }

bool isOwnExport(std::string_view name) {
  return name.starts_with("__heddle_") || name.starts_with("__VERIFIER_");
}

void bind(const ElfW(Rela) & relocation, void* runtime, bool isPlain) {
  const std::uint64_t index = ELF64_R_SYM(relocation.r_info);
  const ElfW(Sym) & symbol = image().symbols[index];
  const std::string_view name = nameOf(index);
  if (index == 0 || symbol.st_shndx != SHN_UNDEF) return;

  Address& slot = *pointerTo<Address>(relocation.r_offset);
  if (isPlain) {
    const void* form = watchedFormOf(name);
    if (form == nullptr) form = plainFormOf(name);
    if (form != nullptr) slot = addressOf(form);
    return;
  }
  if (isOwnExport(name)) return;
  const int type = ELF64_ST_TYPE(symbol.st_info);
  if (const void* model = dlsym(runtime, ("model_" + std::string(name)).c_str())) {
    slot = addressOf(model) + relocation.r_addend;
  } else if (type != STT_OBJECT && type != STT_TLS && slot != 0 && !isHarmless(name)) {
    slot = kTraps + index * kTrapSpacing;
  }
}

// The loader runs this before the executable's entry point, whose first call is thus a model.
[[gnu::constructor]] void bindImports(int /*argc*/, char** argv) {
  if (!isInImage(addressOf(image().symbols))) return;  // some other program has loaded the library
  const bool isPlain = launch(argv);
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&bindImports), &self);
  void* const runtime = dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD);

  const Range table = image().protectedAfterLoading;
  const auto pageSize = static_cast<Address>(getpagesize());
  const Address begin = table.begin / pageSize * pageSize;
  const Address size = table.end / pageSize * pageSize - begin;
  if (runtime == nullptr || mprotect(pointerTo(begin), size, PROT_READ | PROT_WRITE) != 0) {
    giveUp("cannot bind the program's library calls to their models");
  }
  for (const auto& relocations : {image().relocations, image().callRelocations}) {
    for (const ElfW(Rela) & relocation : relocations) bind(relocation, runtime, isPlain);
  }
  mprotect(pointerTo(begin), size, PROT_READ);
  if (isPlain) {
    preparePlainRun();
    watchForUncheckedCode(/*mayFork=*/!mayBeTest());
  } else {
    forbidForeignCode();
    divertLibraryCode();
  }
}

}  // namespace

const char* unmodelledImportAt(Address address) {
  if (address - kTraps >= kTrapsSize || address % kTrapSpacing != 0) return nullptr;
  return nameOf((address - kTraps) / kTrapSpacing);
}

}  // namespace heddle::runtime
