#include "native_campaign.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "c_printer.hpp"
#include "compile/build.hpp"
#include "compile/process.hpp"
#include "enumerator.hpp"
#include "generator.hpp"
#include "options/settings.hpp"

namespace heddle::oracle {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

// Enough to make light of clang's and the linker's start-up time.
constexpr std::uint64_t kSamplesPerFile = 100;
// Turns a search that would never end into a disagreement.
constexpr double kTimeoutSeconds = 60;

class Scratch {
 public:
  Scratch() : path_(fs::temp_directory_path() / "heddle-oracle-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), path_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  [[nodiscard]] fs::path operator/(const char* name) const { return fs::path(path_) / name; }

 private:
  std::string path_;
};

// The search stops at the first fault, so any that the program has will do.
std::set<std::string> allowedVerdicts(const Outcomes& expected) {
  std::set<std::string> verdicts;
  if (!expected.races.empty()) verdicts.insert("race");
  if (!expected.failedAssertions.empty()) verdicts.insert("assertion");
  if (!expected.stuck.empty()) verdicts.insert({"deadlock", "livelock"});
  if (verdicts.empty()) verdicts.insert("ok");
  return verdicts;
}

// If not, only the readings can be compared.
bool hasSameEventsInC(const Sample& sample) {
  for (int index = 0; isInStartUp(sample, {0, index}); index++) {
    if (sample.threads.front()[index].mode != Mode::Plain) return false;
  }
  return !hasLoopInC(sample);
}

// Some samples, compiled into one executable.
class Batch {
 public:
  explicit Batch(std::span<const Sample> samples) : samples_(samples), program_(printAsC(samples)) {
    std::ofstream(scratch_ / "samples.c") << program_.text;
    fs::create_directory(scratch_ / "build");
    executable_ = compile::build(
        {.sources = {scratch_ / "samples.c"}, .useCache = false, .scratch = scratch_ / "build"});
  }

  // Empty when Heddle agrees with the enumerator.
  std::string compare(std::size_t index, Model model, Tally& tally) const {
    const Sample& sample = samples_[index];
    Outcomes expected = enumerate(sample, model, false);
    tally.count(expected);
    const std::set<std::string> allowed = allowedVerdicts(expected);
    for (const bool reduces : {true, false}) {
      const bool listsGraphs = !reduces && allowed.contains("ok") && sample.symmetric.empty();
      const std::string output = run(index, model, reduces, listsGraphs);
      const Json result = Json::parse(output, nullptr, false);
      if (!result.is_object() || !allowed.contains(result.value("verdict", ""))) {
        return fmt::format("expected {}{}, but got {:.600}\n", fmt::join(allowed, " or "),
                           reduces ? "" : " under --no-reduce", output);
      }
      if (!listsGraphs) continue;
      Outcomes actual;
      for (const Json& graph : result.at("graphs")) addExecution(sample, graph, actual);
      if (!hasSameEventsInC(sample)) actual.complete = expected.complete = {};
      tally.executions += expected.complete.size();
      return difference(expected, actual);
    }
    return "";
  }

 private:
  [[nodiscard]] std::string run(std::size_t index, Model model, bool reduces,
                                bool listsGraphs) const {
    const Settings settings{.search = {.model = parseMemoryModel(nameOf(model)).value(),
                                       .reduce = reduces,
                                       .timeoutSeconds = kTimeoutSeconds},
                            .format = Format::Json,
                            .printExecutions = listsGraphs};
    setenv(kSettingsVariable, encodeSettings(settings).c_str(), 1);
    return compile::run({executable_, std::to_string(index)}).output;
  }

  [[nodiscard]] std::optional<Site> siteOf(const Json& event) const {
    if (!event.contains("position")) return std::nullopt;
    const auto found = program_.sites.find(event["position"].at("line").get<int>());
    return found == program_.sites.end() ? std::nullopt : std::optional(found->second);
  }

  static const Json& eventNamed(const Json& graph, const Json& name) {
    for (const Json& thread : graph.at("threads")) {
      if (thread.at("id") == name.at("thread")) {
        return thread.at("events").at(name.at("step").get<std::size_t>());
      }
    }
    throw std::runtime_error("a graph names an event that it lacks: " + name.dump());
  }

  void addExecution(const Sample& sample, const Json& graph, Outcomes& outcomes) const {
    std::vector<EventOutcome> entries;
    Readings readings;
    for (const Json& thread : graph.at("threads")) {
      for (const Json& event : thread.at("events")) {
        const std::optional<Site> site = siteOf(event);
        if (!site) continue;
        const Instruction& instruction = sample.threads.at(site->thread).at(site->index);
        if (instruction.op == Op::Choice) {
          entries.push_back({.site = *site, .position = event.at("value").get<int>()});
        } else if (instruction.location != kNone) {
          EventOutcome& entry = entries.emplace_back(
              EventOutcome{.site = *site, .position = event.value("coherence", 0)});
          if (const Json source = event.value("source", Json()); !source.is_null()) {
            entry.source = siteOf(eventNamed(graph, source)).value_or(Site{});
          }
          if (givesReading(sample, *site)) readings[*site] = event.at("read").get<int>();
        }
      }
    }
    outcomes.complete.insert(keyOf(std::move(entries)));
    outcomes.readings.insert(std::move(readings));
  }

  std::span<const Sample> samples_;
  CProgram program_;
  Scratch scratch_;
  fs::path executable_;
};

}  // namespace

std::vector<Tally> compareNative(const Campaign& campaign, const std::vector<Model>& models) {
  std::vector<Tally> tallies(models.size());
  for (std::uint64_t done = 0; done < campaign.count; done += kSamplesPerFile) {
    const std::uint64_t firstSeed = campaign.firstSeed + done;
    std::vector<Sample> samples;
    while (samples.size() < std::min(kSamplesPerFile, campaign.count - done)) {
      samples.push_back(
          generate(firstSeed + samples.size(),
                   {.forC = true, .hasSymmetry = campaign.hasSymmetry, .size = campaign.size}));
    }
    const Batch batch(samples);
    for (std::size_t index = 0; index < samples.size(); index++) {
      for (std::size_t which = 0; which < models.size(); which++) {
        const std::string fault = batch.compare(index, models[which], tallies[which]);
        if (fault.empty()) continue;
        tallies[which].disagreements.push_back(
            fmt::format("// seed {} under {}\n{}{}", firstSeed + index, nameOf(models[which]),
                        printAsC({&samples[index], 1}).text, fault));
      }
    }
  }
  return tallies;
}

}  // namespace heddle::oracle
