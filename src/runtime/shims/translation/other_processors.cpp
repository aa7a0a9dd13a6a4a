// Only x86-64 code is translated. Elsewhere, a program with libstdc++'s compiled part is refused.
#include "runtime/core/faults.hpp"
#include "runtime/core/image.hpp"
#include "runtime/shims/translation/library_code.hpp"

namespace heddle::runtime {

void divertLibraryCode() {
  const Range code = linkedRange("library");
  if (code.begin != code.end) giveUp("Heddle can check libstdc++'s code on x86-64 only");
}

bool enterTranslation(ucontext_t& /*context*/) { return false; }
void showOriginalCode(ucontext_t& /*context*/) {}

}  // namespace heddle::runtime
