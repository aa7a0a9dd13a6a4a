// heddle-oracle: long runs of the comparison that the tests make briefly.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "campaign.hpp"
#include "native_campaign.hpp"

namespace heddle::oracle {
namespace {

// Shows the shortest disagreements, which are the easiest to understand.
bool report(Model model, Tally tally) {
  std::ranges::sort(tally.disagreements, {}, &std::string::size);
  for (std::size_t index = 0; index < std::min<std::size_t>(tally.disagreements.size(), 3);
       index++) {
    fmt::print("{}\n", tally.disagreements[index]);
  }
  fmt::print(
      "{}: {} programs ({} racy, {} that get stuck, {} that fail an assertion), {} executions "
      "compared ({} as mirror images), "
      "{} disagreements\n",
      nameOf(model), tally.programs, tally.racy, tally.stuck, tally.failing, tally.executions,
      tally.mirrored, tally.disagreements.size());
  std::fflush(stdout);
  return tally.disagreements.empty();
}

int run(int argc, char** argv) {
  CLI::App app("Compares Heddle with a brute-force enumerator on seeded random programs.");
  Campaign campaign;
  std::string model = "all";
  app.add_option("--model", model)->check(CLI::IsMember({"rc11", "ra", "tso", "sc", "all"}));
  app.add_option("--first", campaign.firstSeed, "The first seed");
  app.add_option("--count", campaign.count, "Programs for each model");
  app.add_option("--size", campaign.size, "Bounds a program's candidate executions, roughly")
      ->check(CLI::Range(100.0, 1e9));
  app.add_flag("--symmetric", campaign.hasSymmetry, "Give each program some identical threads");
  bool isNative = false;
  app.add_flag("--native", isNative,
               "Compile the programs as C and check them as `heddle check` does");
  CLI11_PARSE(app, argc, argv);

  std::vector<Model> models;
  for (const Model each : kModels) {
    if (model == "all" || model == nameOf(each)) models.push_back(each);
  }
  std::vector<Tally> tallies;
  if (isNative) tallies = compareNative(campaign, models);
  bool agrees = true;
  for (std::size_t index = 0; index < models.size(); index++) {
    const Model each = models[index];
    agrees = report(each, isNative ? tallies[index] : compareEngine(campaign, each)) && agrees;
  }
  return agrees ? 0 : 1;
}

}  // namespace
}  // namespace heddle::oracle

int main(int argc, char** argv) try {
  return heddle::oracle::run(argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 2;
}
