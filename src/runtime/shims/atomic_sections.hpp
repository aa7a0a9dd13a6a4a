// `__VERIFIER_atomic_begin` and `__VERIFIER_atomic_end`, as in SV-COMP.
//
// All sections hold one hidden mutex. Outside them, a plain access to what they touch is a race as
// usual, and an atomic access to what they touch is made a section of its own, so that it cannot
// see one half done. Which words those are is learnt during the search.
#pragma once

#include "runtime/core/state.hpp"
namespace heddle::runtime {

// They may be nested.
void beginAtomicSection();
void endAtomicSection();

inline const CheckState<bool> hasAtomicSections;  // in any run

// Lasts for one of the program's atomic accesses.
class ImplicitSection {
 public:
  explicit ImplicitSection(const void* word) : isBegun_(*hasAtomicSections && begin(word)) {}
  ImplicitSection(const ImplicitSection&) = delete;
  ImplicitSection& operator=(const ImplicitSection&) = delete;
  ~ImplicitSection() {
    if (isBegun_) [[unlikely]]
      endAtomicSection();
  }

  [[nodiscard]] bool isBegun() const { return isBegun_; }

 private:
  [[gnu::cold]] static bool begin(const void* word);

  bool isBegun_;
};

}  // namespace heddle::runtime
