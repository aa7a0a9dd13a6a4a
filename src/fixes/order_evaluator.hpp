// Checks some tests under changed memory orders. Which operations a test has shows only when it
// runs, so each attempt also traces the new ones to their order sites, and is repeated if the
// changes concern them.
#pragma once

#include <unordered_map>

#include "fixes/candidate_run.hpp"
#include "fixes/order_sites.hpp"

namespace heddle::fixes {

struct Subject {
  suite::Test test;
  // Innermost first, without those of std::atomic and its like.
  std::function<std::vector<report::Frame>(const std::vector<std::uintptr_t>& stack)> framesOf;
};

class OrderEvaluator {
 public:
  explicit OrderEvaluator(std::vector<Subject> subjects);

  // The result of the first test that is not `ok`, or else the sum of all. It comes from runs in
  // which each site had just the orders that the changes give it.
  [[nodiscard]] report::Result attempt(const Changes& changes, Limit limit);
  // The first test with every order seq_cst. It needs no symbols, and so is quick.
  [[nodiscard]] report::Result attemptStrongest(Limit limit);

  // Of the sites that the attempts have met.
  [[nodiscard]] const OrderSites& sites();
  // Whether the language allows them.
  [[nodiscard]] bool allows(const Changes& changes) const;

  [[nodiscard]] double processorSeconds() const { return processorSeconds_; }
  // The one that the latest attempt ended with.
  [[nodiscard]] const suite::Test& latestTest() const { return targets_[latest_].subject.test; }

 private:
  struct Target {
    Subject subject;
    std::unordered_map<std::uint64_t, Binding> bindings;
    std::vector<Site> unbound;
  };

  report::Result run(Target& target, const Plan& plan, Limit limit);
  bool bindNewSites(Target& target, const Changes& changes);

  std::vector<Target> targets_;
  OrderSites sites_;
  std::size_t latest_ = 0;
  double processorSeconds_ = 0;
};

}  // namespace heddle::fixes
