#include "runtime/shims/atomic_sections.hpp"

#include "runtime/core/faults.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/core/state.hpp"
#include "runtime/os/hidden_words.hpp"

namespace heddle::runtime {
namespace {

PerThread<std::uint32_t> depths;

std::vector<Address> guardedWords;
const Known kGuardedWords(
    Known::Kind::Refinement, "words-of-atomic-sections", [] { return toBytes(guardedWords); },
    [](std::string_view bytes) {
      guardedWords = fromBytes<std::vector<Address>>(bytes);
      hasAtomicSections = hasAtomicSections || !guardedWords.empty();
    });

}  // namespace

void beginAtomicSection() {
  hasAtomicSections = true;
  if (*depths == 0) lockHidden(kAtomicSectionLock);
  ++*depths;
}

void endAtomicSection() {
  if (*depths == 0) fail(Verdict::Assertion, "`__VERIFIER_atomic_end` has no section to end");
  if (--*depths == 0) unlockHidden(kAtomicSectionLock);
}

bool ImplicitSection::begin(const void* word) {
  const bool isGuarded = std::ranges::count(guardedWords, addressOf(word)) != 0;
  if (*depths != 0) {
    if (isGuarded) return false;
    guardedWords.push_back(addressOf(word));
    restartSearch();
  }
  if (!isGuarded) return false;
  noteAssumption("an atomic access to what an atomic section accesses is such a section too");
  beginAtomicSection();
  return true;
}

}  // namespace heddle::runtime
