#include "fixes/order_evaluator.hpp"

#include <algorithm>

namespace heddle::fixes {

OrderEvaluator::OrderEvaluator(std::vector<Subject> subjects) {
  for (Subject& subject : subjects) benches_.push_back({std::move(subject)});
}

report::Result OrderEvaluator::attempt(const Changes& changes, Limit limit) {
  report::Result sum;
  for (std::size_t left = benches_.size(); left > 0; left--) {
    // The test that failed last is the likeliest to fail again.
    if (left < benches_.size()) latest_ = (latest_ + 1) % benches_.size();
    Bench& bench = benches_[latest_];
    bindNewSites(bench, changes);
    report::Result result;
    do {
      Plan plan;
      for (const auto& [key, binding] : bench.bindings)
        plan.known.push_back({key, binding.under(changes)});
      result = run(bench, plan, limit);
    } while (bindNewSites(bench, changes));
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
  return run(benches_.front(), {.isAllSeqCst = true}, limit);
}

const OrderSites& OrderEvaluator::sites() {
  for (Bench& bench : benches_) bindNewSites(bench, {});
  return sites_;
}

bool OrderEvaluator::allows(const Changes& changes) const {
  for (const Bench& bench : benches_) {
    for (const auto& [key, binding] : bench.bindings) {
      const OrderPair orders = binding.under(changes);
      if (binding.limitsFailure && orders.failure > orders.order) return false;
    }
  }
  return std::ranges::all_of(changes, [&](const auto& change) {
    return sites_[change.first].argument.allowed[static_cast<std::size_t>(change.second)];
  });
}

report::Result OrderEvaluator::run(Bench& bench, const Plan& plan, Limit limit) {
  CandidateRun candidate = runCandidate(bench.subject.test, plan, limit);
  processorSeconds_ += candidate.processorSeconds;
  std::ranges::move(candidate.newSites, std::back_inserter(bench.unbound));
  return std::move(candidate.result);
}

// Returns whether the changes concern any of them.
bool OrderEvaluator::bindNewSites(Bench& bench, const Changes& changes) {
  bool isConcerned = false;
  for (const Site& site : bench.unbound) {
    if (bench.bindings.contains(site.key)) continue;
    const Binding binding = sites_.bind(site, bench.subject.framesOf(site.stack));
    bench.bindings.emplace(site.key, binding);
    isConcerned = isConcerned || binding.under(changes) != site.written;
  }
  bench.unbound.clear();
  return isConcerned;
}

}  // namespace heddle::fixes
