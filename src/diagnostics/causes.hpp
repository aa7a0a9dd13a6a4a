// The `why` and `help` of a finding, where its graph shows them.
#pragma once

#include <optional>
#include <vector>

#include "diagnostics/narration.hpp"
#include "diagnostics/synchronisation.hpp"

namespace heddle::runtime {

// A cause is found before the trace is cut, so that the steps which it cites can be kept.
class Cause {
 public:
  // Why `earlier` does not happen before `later`.
  [[nodiscard]] static Cause ofRace(const DiagnosticContext& context, const Point& earlier,
                                    const Point& later);
  // Whether weak memory had a part in what led up to `points`.
  [[nodiscard]] static Cause ofOutcome(const DiagnosticContext& context, const Timeline& timeline,
                                       const std::vector<Point>& points);

  void addTo(Focus& focus, const DiagnosticContext& context) const;
  void explainRace(DiagnosticContext& context, const Narration& narration, LineNumber earlier,
                   LineNumber later, report::Finding& finding) const;
  void explainOutcome(DiagnosticContext& context, const Narration& narration,
                      report::Finding& finding) const;

 private:
  void explainLinks(DiagnosticContext& context, const Narration& narration,
                    report::Finding& finding) const;

  std::vector<WeakLink> links_;
  std::optional<Timeline::StaleRead> stale_;
  bool isInterleaving_ = true;
};

}  // namespace heddle::runtime
