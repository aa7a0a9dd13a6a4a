#include "runtime/shims/translation/library_code.hpp"

#include <sys/mman.h>

#include <cstring>

#include "runtime/core/faults.hpp"
#include "runtime/shims/translation/hook.hpp"
#include "runtime/shims/translation/translator.hpp"

namespace heddle::runtime {
namespace {

using translation::scratch;

// Empty if the program has no such code. The first call comes before any signal handler's.
Range libraryCode() {
  static const Range kCode = linkedRange("library");
  return kCode;
}

// The originals move here, for the translator to read.
constexpr Address kOriginals = kCodeCacheBase + kCodeCacheSize;

void mapCode(Address begin, std::uint64_t size) {
  mapFixed(begin, size);
  if (mprotect(pointerTo(begin), size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
    giveUp("this system forbids generating code, which Heddle does to check libstdc++");
  }
}

}  // namespace

void divertLibraryCode() {
  const Range code = libraryCode();
  const std::uint64_t size = code.end - code.begin;
  if (size == 0) return;
  void* const originals = pointerTo(kOriginals);
  mapFixed(kOriginals, size);
  if (mremap(pointerTo(code.begin), size, size, MREMAP_MAYMOVE | MREMAP_FIXED, originals) !=
      originals) {
    giveUp("cannot move libstdc++'s code");
  }
  mapCode(code.begin, size);
  std::memset(pointerTo(code.begin), translation::kTrap, size);
  mapCode(kCodeCacheBase, kCodeCacheSize);
  scratch().hook = translation::hookEntry();
  scratch().translator = new translation::Translator(code, kOriginals);
}

bool enterTranslation(ucontext_t& context) {
  greg_t& counter = context.uc_mcontext.gregs[REG_RIP];
  const Address target =
      libraryCode().begin != libraryCode().end ? scratch().translator->resolveTrap(counter) : 0;
  if (target != 0) counter = static_cast<greg_t>(target);
  return target != 0;
}

void showOriginalCode(ucontext_t& context) {
  greg_t* const registers = context.uc_mcontext.gregs;
  if (!isTranslated(registers[REG_RIP])) return;
  const translation::Origin origin = scratch().translator->originOf(registers[REG_RIP]);
  registers[REG_RIP] = static_cast<greg_t>(origin.instruction);
  registers[REG_RSP] += origin.pushed;
}

}  // namespace heddle::runtime
