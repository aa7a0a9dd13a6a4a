#include "campaign.hpp"

#include <fmt/core.h>

#include "engine_run.hpp"
#include "enumerator.hpp"
#include "generator.hpp"

namespace heddle::oracle {

void Tally::count(const Outcomes& expected) {
  programs++;
  racy += expected.races.empty() ? 0 : 1;
  stuck += expected.stuck.empty() ? 0 : 1;
  failing += expected.failedAssertions.empty() ? 0 : 1;
}

Tally compareEngine(const Campaign& campaign, Model model) {
  Tally tally;
  for (std::uint64_t seed = campaign.firstSeed; tally.programs < campaign.count; seed++) {
    const Sample sample =
        generate(seed, {.hasSymmetry = campaign.hasSymmetry, .size = campaign.size});
    const Outcomes expected = enumerate(sample, model);
    tally.count(expected);
    tally.executions += expected.complete.size();
    // Once as the runtime drives the engine, and once in some other way.
    for (const Driving& driving : {Driving{}, drivingFor(seed)}) {
      const Outcomes actual = search(sample, model, driving);
      // The runtime would start again without symmetry reduction.
      if (actual.hasCoherenceCycle) continue;
      const std::string fault = campaign.hasSymmetry
                                    ? differenceUpToSymmetry(sample, expected, actual)
                                    : difference(expected, actual);
      if (driving.numbering == 0)
        tally.mirrored += expected.complete.size() - actual.complete.size();
      if (fault.empty()) continue;
      tally.disagreements.push_back(fmt::format(
          "seed {} under {} (numbering {}, retracts {}, prunes {}, chains {}, yields {})\n{}{}",
          seed, nameOf(model), driving.numbering, driving.retracts, driving.prunes, driving.chains,
          driving.yields, describe(sample), fault));
      break;
    }
  }
  return tally;
}

}  // namespace heddle::oracle
