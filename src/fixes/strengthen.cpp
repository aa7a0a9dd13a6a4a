// Stronger orders only take executions away. So the search raises all orders, and then puts back or
// lowers whatever it can. A bug mostly shows early, while only a whole search shows that there is
// none. So the steps are short runs, and only the outcome is checked in full.
#include "fixes/strengthen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "report/text.hpp"
#include "workers/clock.hpp"

namespace heddle::fixes {
namespace {

using Status = report::Fix::Status;

constexpr double kShareOfProbe = 0.025;
constexpr double kShareToMeetBug = 0.25;
constexpr double kShareOfAllProbes = 0.6;

bool showsNoBug(const report::Result& result) {
  return result.verdict == Verdict::Ok || result.verdict == Verdict::Incomplete;
}

class Strengthener {
 public:
  Strengthener(Subject subject, Limit budget)
      : evaluator_({std::move(subject)}),
        budget_(budget),
        probeSeconds_(kShareOfProbe * budget.processorSeconds) {}

  report::Fix run() {
    while (mayProbe()) {
      const report::Result strongest = evaluator_.attemptStrongest(limitOf(probeSeconds_));
      if (!showsNoBug(strongest)) return explainFailure(strongest.verdict);
      if (!std::exchange(hasMetBug_, true)) {
        const double shorter = probeSeconds_;
        if (!fitProbesToBug()) break;
        if (probeSeconds_ > shorter && strongest.verdict != Verdict::Ok) continue;
      }
      if (!raiseAll()) return mayProbe() ? blameOthers() : runOut();
      std::vector<OrderSiteId> raised = evaluator_.sites().usersOwn();
      std::erase_if(raised, [&](OrderSiteId id) { return !changes_.contains(id); });
      putBack(raised);
      while (lowerOne()) {
      }
      const double before = evaluator_.processorSeconds();
      if (result_.verdict != Verdict::Ok && hasTime(1))
        result_ = evaluator_.attempt(changes_, limitOf(budget_.processorSeconds));
      if (showsNoBug(result_) && evaluator_.allows(changes_)) return conclude();
      // The short runs were too short to meet this bug.
      failing_.push_back(changes_);
      probeSeconds_ = 2 * std::max(probeSeconds_, evaluator_.processorSeconds() - before);
    }
    return runOut();
  }

 private:
  [[nodiscard]] bool hasTime(double share) const {
    return evaluator_.processorSeconds() < share * budget_.processorSeconds &&
           workers::now() < budget_.deadline;
  }
  [[nodiscard]] bool mayProbe() const { return hasTime(kShareOfAllProbes); }
  [[nodiscard]] Limit limitOf(double seconds) const {
    return {std::min(seconds, budget_.processorSeconds - evaluator_.processorSeconds()),
            budget_.deadline};
  }

  // A short run that finds nothing means nothing, unless it is long enough to meet the bug itself.
  bool fitProbesToBug() {
    const double before = evaluator_.processorSeconds();
    if (!mayProbe()) return false;
    const Limit limit = limitOf(kShareToMeetBug * budget_.processorSeconds);
    if (!isBug(evaluator_.attempt({}, limit).verdict)) return false;
    probeSeconds_ = std::max(probeSeconds_, 2 * (evaluator_.processorSeconds() - before));
    return true;
  }

  bool isKnownToFail(const Changes& changes) {
    const OrderSites& sites = evaluator_.sites();
    return std::ranges::any_of(failing_, [&](const Changes& failing) {
      return std::ranges::all_of(changes, [&](const auto& change) {
        return includes(sites.orderOf(change.first, failing), change.second);
      });
    });
  }

  // Keeps the changes if a short run finds no bug with them.
  bool adopt(const Changes& changes) {
    if (isKnownToFail(changes) || !evaluator_.allows(changes)) return false;
    if (!mayProbe()) return isLeast_ = false;
    report::Result result = evaluator_.attempt(changes, limitOf(probeSeconds_));
    if (!showsNoBug(result)) {
      failing_.push_back(changes);
      return false;
    }
    changes_ = changes;
    result_ = std::move(result);
    return true;
  }

  Changes raisedTo(Order ceiling, bool mustPatch) {
    const OrderSites& sites = evaluator_.sites();
    Changes changes;
    for (const OrderSiteId id : sites.usersOwn()) {
      const std::vector<Order> orders = sites.ordersBetween(id, sites[id].change.from, ceiling);
      if (!orders.empty() && (sites[id].canBePatched() || !mustPatch))
        changes = sites.with(std::move(changes), id, orders.back());
    }
    return changes;
  }

  // Prefers a fix that can be a patch, and then one without seq_cst.
  bool raiseAll() {
    for (const bool mustPatch : {true, false}) {
      for (const Order ceiling : {Order::AcqRel, Order::SeqCst}) {
        // A short run that fails may have met new order sites.
        for (Changes tried; tried != raisedTo(ceiling, mustPatch);) {
          tried = raisedTo(ceiling, mustPatch);
          if (adopt(tried)) return true;
        }
      }
    }
    return false;
  }

  void putBack(std::span<const OrderSiteId> ids) {
    Changes changes = changes_;
    for (const OrderSiteId id : ids) changes.erase(id);
    if (ids.empty() || adopt(changes) || ids.size() == 1) return;
    putBack(ids.subspan(ids.size() / 2));
    putBack(ids.first(ids.size() / 2));
  }

  bool lowerOne() {
    const OrderSites& sites = evaluator_.sites();
    for (const auto& [id, present] : Changes(changes_)) {
      for (const Order order : sites.ordersBetween(id, sites[id].change.from, present)) {
        if (order != present && adopt(sites.with(changes_, id, order))) return true;
      }
    }
    return false;
  }

  report::Fix conclude() {
    report::Fix fix = evaluator_.sites().describe(changes_);
    const bool isVerified = result_.verdict == Verdict::Ok;
    const char* these = changes_.size() == 1 ? "this change" : "these changes";
    fix.status = isVerified ? Status::Verified : Status::Partial;
    fix.summary = isVerified ? fmt::format("with {}, the whole search is ok, in {}", these,
                                           report::counted(result_.executions, "execution"))
                             : fmt::format(
                                   "with {}, a search that was cut short found no bug; check "
                                   "again, or raise --fix-time",
                                   these);
    if (!isLeast_) fix.summary += "; time ran out, so less may do";
    const auto isHindered = [](const report::OrderChange& change) {
      return !change.obstacle.empty();
    };
    // A patch of only some changes was never checked, so it is not offered.
    if (std::ranges::any_of(fix.changes, isHindered)) fix.patch = fix.folder = "";
    return fix;
  }

  static report::Fix explainFailure(Verdict verdict) {
    if (!isBug(verdict)) {
      return {.summary = fmt::format("with every order seq_cst the check ends as `{}`, so no fix "
                                     "could be verified",
                                     nameOf(verdict))};
    }
    return {.status = Status::Logic,
            .summary = fmt::format("even with every order seq_cst the check finds {}, so the bug "
                                   "is in the logic",
                                   phraseOf(verdict))};
  }

  static report::Fix blameOthers() {
    return {.summary =
                "stronger orders in your own code do not remove it, though those of a "
                "library that it uses may"};
  }

  static report::Fix runOut() {
    return {.summary = "none was found in the time that --fix-time and --timeout allow"};
  }

  OrderEvaluator evaluator_;
  Limit budget_;
  double probeSeconds_;
  std::vector<Changes> failing_{Changes{}};
  Changes changes_;
  report::Result result_;  // under the changes so far
  bool hasMetBug_ = false;
  bool isLeast_ = true;
};

}  // namespace

report::Fix findFix(Subject subject, Limit budget) {
  return Strengthener(std::move(subject), budget).run();
}

}  // namespace heddle::fixes
