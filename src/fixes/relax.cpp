#include "fixes/relax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "report/text.hpp"
#include "workers/clock.hpp"

namespace heddle::fixes {
namespace {

// Weaker orders may give a test far more executions, or a loop that no longer ends.
constexpr double kLeastPatience = 10;
constexpr double kPatienceFactor = 20;

class Relaxer {
 public:
  explicit Relaxer(std::vector<Subject> subjects)
      : tests_(subjects.size()),
        hasTimeout_(subjects.front().test.settings.search.timeoutSeconds > 0),
        evaluator_(std::move(subjects)) {}

  report::Result run() {
    const double start = workers::now();
    const report::Result written = evaluator_.attempt({}, {});
    if (written.verdict != Verdict::Ok) return refuse(written);
    patience_ = std::max(kLeastPatience, kPatienceFactor * (workers::now() - start));
    // A later attempt may show that an earlier change reaches further than it seemed to.
    do {
      changes_.clear();
      refused_.clear();
      undecided_.clear();
      result_ = written;
      lowerAll(true);
      lowerAll(false);
    } while (!isSound(changes_));
    result_.relaxation = describe();
    result_.assumptions.push_back(report::Assumption::of(
        {"no-load-buffering",
         "no load buffering, which RC11 forbids but ARM and POWER allow relaxed accesses"}));
    return result_;
  }

 private:
  [[nodiscard]] report::Result refuse(const report::Result& result) const {
    std::string message = fmt::format(
        "`{}` is not ok with its orders as they are, so none can be weakened; check it first",
        evaluator_.latestTest().name);
    if (!result.findings.empty()) message += '\n' + result.findings.front().message;
    return {.verdict = result.verdict,
            .executions = result.executions,
            .blocked = result.blocked,
            .findings = {{.verdict = result.verdict, .message = message}}};
  }

  bool isSound(const Changes& changes) {
    const OrderSites& sites = evaluator_.sites();
    return evaluator_.allows(changes) && std::ranges::none_of(changes, [&](const auto& change) {
             return sites.mayReachFurther(change.first);
           });
  }

  // The patchable ones go first, so that the patch has been checked on its own too.
  void lowerAll(bool patchable) {
    const OrderSites& sites = evaluator_.sites();
    // A weaker failure order may let the other order of its compare-exchange follow.
    Changes before;
    do {
      before = changes_;
      for (const OrderSiteId id : sites.usersOwn()) {
        if (sites[id].canBePatched() != patchable) continue;
        const Order present = sites.orderOf(id, changes_);
        for (const Order order : sites.ordersBetween(id, Order::Relaxed, present)) {
          if (order == present || adopt(id, order)) break;
        }
      }
    } while (before != changes_);
  }

  bool adopt(OrderSiteId id, Order order) {
    const Changes changes = evaluator_.sites().with(changes_, id, order);
    if (refused_.contains({id, order}) || !isSound(changes)) return false;
    report::Result result =
        evaluator_.attempt(changes, {.deadline = hasTimeout_ ? 0 : workers::now() + patience_});
    if (result.verdict != Verdict::Ok) {
      refused_.emplace(id, order);
      if (!isBug(result.verdict)) undecided_.insert(id);
      return false;
    }
    changes_ = changes;
    result_ = std::move(result);
    return true;
  }

  report::Fix describe() {
    const OrderSites& sites = evaluator_.sites();
    std::size_t strong = 0;
    for (const OrderSiteId id : sites.usersOwn()) {
      if (sites[id].change.from == Order::Relaxed) continue;
      strong++;
      if (sites.mayReachFurther(id)) undecided_.insert(id);
    }
    report::Fix fix = sites.describe(changes_);
    const std::string tests = tests_ == 1 ? "this test" : fmt::format("these {} tests", tests_);
    fix.status = undecided_.empty() ? report::Fix::Status::Verified : report::Fix::Status::Partial;
    fix.summary = fmt::format("{} of {} stronger than relaxed can be weakened with {} still ok",
                              changes_.size(), report::counted(strong, "order"), tests);
    if (!changes_.empty()) {
      fix.summary += fmt::format(
          ". That holds for {} only: other callers, or more threads, may need the orders as they "
          "are",
          tests);
    }
    for (const OrderSiteId id : undecided_) {
      fix.summary += fmt::format(". The {} at {} is undecided: {}", sites[id].change.subject,
                                 fileAndLine(sites[id].change.position),
                                 sites.mayReachFurther(id)
                                     ? "a macro or a parameter may take its order elsewhere too"
                                     : "with a weaker order the check gave no answer");
    }
    return fix;
  }

  std::size_t tests_;
  bool hasTimeout_;
  OrderEvaluator evaluator_;
  double patience_ = 0;
  Changes changes_;
  report::Result result_;  // under the changes so far
  std::set<std::pair<OrderSiteId, Order>> refused_;
  std::set<OrderSiteId> undecided_;
};

}  // namespace

report::Result relax(std::vector<Subject> subjects) { return Relaxer(std::move(subjects)).run(); }

}  // namespace heddle::fixes
