#include "fixes/order_evaluator.hpp"

#include <algorithm>

namespace heddle::fixes {

OrderEvaluator::OrderEvaluator(std::vector<Subject> subjects) {
  for (Subject& subject : subjects) targets_.push_back({std::move(subject)});
}

report::Result OrderEvaluator::attempt(const Changes& changes, Limit limit) {
  report::Result sum;
  for (std::size_t left = targets_.size(); left > 0; left--) {
    // The test that failed last is the likeliest to fail again.
    if (left < targets_.size()) latest_ = (latest_ + 1) % targets_.size();
    Target& target = targets_[latest_];
    bindNewSites(target, changes);
    report::Result result;
    do {
      Plan plan;
      for (const auto& [key, binding] : target.bindings)
        plan.known.push_back({key, binding.under(changes)});
      result = run(target, plan, limit);
    } while (bindNewSites(target, changes));
    if (result.verdict != Verdict::Ok) return result;
    sum.executions += result.executions;
    sum.blocked += result.blocked;
    for (const report::Assumption& assumption : result.assumptions) {
      report::addOnce(sum.assumptions, assumption);
    }
  }
  return sum;
}

report::Result OrderEvaluator::attemptStrongest(Limit limit) {
  return run(targets_.front(), {.isAllSeqCst = true}, limit);
}

const OrderSites& OrderEvaluator::sites() {
  for (Target& target : targets_) bindNewSites(target, {});
  return sites_;
}

bool OrderEvaluator::allows(const Changes& changes) const {
  for (const Target& target : targets_) {
    for (const auto& [key, binding] : target.bindings) {
      const OrderPair orders = binding.under(changes);
      if (binding.limitsFailure && orders.failure > orders.order) return false;
    }
  }
  return std::ranges::all_of(changes, [&](const auto& change) {
    return sites_[change.first].argument.allowed[static_cast<std::size_t>(change.second)];
  });
}

report::Result OrderEvaluator::run(Target& target, const Plan& plan, Limit limit) {
  CandidateRun candidate = runCandidate(target.subject.test, plan, limit);
  processorSeconds_ += candidate.processorSeconds;
  std::ranges::move(candidate.newSites, std::back_inserter(target.unbound));
  return std::move(candidate.result);
}

// Returns whether the changes concern any of them.
bool OrderEvaluator::bindNewSites(Target& target, const Changes& changes) {
  bool isConcerned = false;
  for (const Site& site : target.unbound) {
    if (target.bindings.contains(site.key)) continue;
    const Binding binding = sites_.bind(site, target.subject.framesOf(site.stack));
    target.bindings.emplace(site.key, binding);
    isConcerned = isConcerned || binding.under(changes) != site.written;
  }
  target.unbound.clear();
  return isConcerned;
}

}  // namespace heddle::fixes
