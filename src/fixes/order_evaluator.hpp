// Tries changes of memory orders on some tests, and learns their sites on the way.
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
  [[nodiscard]] const suite::Test& latestTest() const { return benches_[latest_].subject.test; }

 private:
  struct Bench {
    Subject subject;
    std::unordered_map<std::uint64_t, Binding> bindings;
    std::vector<Site> unbound;
  };

  report::Result run(Bench& bench, const Plan& plan, Limit limit);
  bool bindNewSites(Bench& bench, const Changes& changes);

  std::vector<Bench> benches_;
  OrderSites sites_;
  std::size_t latest_ = 0;
  double processorSeconds_ = 0;
};

}  // namespace heddle::fixes
