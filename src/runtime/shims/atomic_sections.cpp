#include "runtime/shims/atomic_sections.hpp"

#include "runtime/core/faults.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/core/state.hpp"
#include "runtime/os/hidden_words.hpp"

namespace heddle::runtime {
namespace {

const PerThread<std::uint32_t> depths;

void loadWords(std::vector<Address>& own, std::vector<Address>&& other) {
  own = std::move(other);
  *hasAtomicSections = *hasAtomicSections || !own.empty();
}
const Refinement<std::vector<Address>> guardedWords("words-of-atomic-sections", {}, loadWords);

}  // namespace

void beginAtomicSection() {
  *hasAtomicSections = true;
  if (*depths == 0) lockHidden(kAtomicSectionLock);
  ++*depths;
}

void endAtomicSection() {
  if (*depths == 0) fail(Verdict::Assertion, "`__VERIFIER_atomic_end` has no section to end");
  if (--*depths == 0) unlockHidden(kAtomicSectionLock);
}

bool ImplicitSection::begin(const void* word) {
  const bool isGuarded = std::ranges::count(*guardedWords, addressOf(word)) != 0;
  if (*depths != 0) {
    if (isGuarded) return false;
    guardedWords->push_back(addressOf(word));
    restartSearch();
  }
  if (!isGuarded) return false;
  noteAssumption({"atomic-sections",
                  "an atomic access to what an atomic section accesses is such a section too"});
  beginAtomicSection();
  return true;
}

}  // namespace heddle::runtime
