#include "suite/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "options/launch.hpp"
#include "report/json_reader.hpp"

namespace heddle::suite {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kSchemaVersion = 1;
constexpr const char* kSummaryFile = "summary.csv";
constexpr std::size_t kMostNameBytes = 120;

std::string csvField(std::string_view text) {
  // A spreadsheet would run a field that starts like a formula.
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char byte : text) field.append(byte == '"' ? 2 : 1, byte);
  return field.find_first_of(",\"\r\n") == std::string::npos ? field : '"' + field + '"';
}

std::string toText(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string toJson(const std::vector<Test>& tests, const Outcomes& outcomes, const Options& options,
                   double seconds) {
  Json checked = Json::array();
  Json ignored = Json::array();
  for (std::size_t index = 0; index < tests.size(); index++) {
    Json test = {{"name", tests[index].name}, {"group", tests[index].group}};
    const std::optional<Outcome>& outcome = outcomes[index];
    if (outcome) {
      test.update(Json::parse(outcome->json));
      for (Json& finding : test["findings"]) finding.erase("picture");
      test["verdict"] = nameOf(outcome->verdict);
      if (!outcome->remark.empty()) test["remark"] = outcome->remark;
    }
    (outcome ? checked : ignored).push_back(std::move(test));
  }
  const Totals totals(outcomes, options.settings.allowIncomplete);
  Json summary = Json::object();
  for (const auto& [verdict, count] : totals.verdicts)
    summary[std::string(nameOf(verdict))] = count;
  const Json json = {{"version", kSchemaVersion},
                     {"verdict", nameOf(totals.worst)},
                     {"model", nameOf(options.settings.search.model)},
                     {"executions", totals.executions},
                     {"blocked", totals.blocked},
                     {"assumptions", Json::array()},
                     {"findings", Json::array()},
                     {"seconds", {{"build", options.settings.buildSeconds}, {"explore", seconds}}},
                     {"summary", summary},
                     {"tests", checked},
                     {"ignored", ignored},
                     {"filtered_out", options.filteredOut},
                     {"notes", options.notes}};
  return toText(json);
}

report::Document toDocument(const std::vector<Test>& tests, const Outcomes& outcomes,
                            const Options& options, double seconds) {
  const Totals totals(outcomes, options.settings.allowIncomplete);
  report::Document document{.subject = options.settings.subject,
                            .notes = options.notes,
                            .verdict = totals.worst,
                            .exitCode = totals.exitCode,
                            .seconds = seconds,
                            .isSuite = true,
                            .allowsIncomplete = options.settings.allowIncomplete};
  for (std::size_t index = 0; index < tests.size(); index++) {
    const Test& test = tests[index];
    report::Document::Check& check = document.checks.emplace_back();
    check.name = test.name;
    check.group = test.group;
    const std::optional<Outcome>& outcome = outcomes[index];
    if (!outcome) {
      check.isSkipped = true;
      check.remark = test.ignoredBecause.empty() ? "ignored" : "ignored, " + test.ignoredBecause;
      continue;
    }
    check.result = report::fromJson(outcome->json);
    check.result.verdict = outcome->verdict;
    check.result.isTolerated = outcome->isTolerated;
    check.json = outcome->json;
    check.report = withoutColours(outcome->report);
    check.remark = outcome->remark;
    check.seconds = outcome->seconds;
    check.isSkipped = outcome->verdict == Verdict::Ok &&
                      report::contains(outcome->assumptions, report::kTestSkipped);
  }
  return document;
}

std::string writeRecords(const std::vector<Test>& tests, const Outcomes& outcomes,
                         const Options& options, double seconds) {
  const Settings& settings = options.settings;
  if (settings.format == Format::Json) {
    std::fputs(toJson(tests, outcomes, options, seconds).c_str(), stdout);
  }
  if (!report::wantsDocument(settings)) return "";
  const report::Document document = toDocument(tests, outcomes, options, seconds);
  if (settings.format == Format::Junit) std::fputs(toJunit(document).c_str(), stdout);
  if (settings.format == Format::Sarif) std::fputs(toSarif(document).c_str(), stdout);
  return writeDocument(document, settings);
}

std::string toJsonList(const std::vector<Test>& tests) {
  Json list = Json::array();
  for (const Test& test : tests) {
    list.push_back({{"name", test.name},
                    {"group", test.group},
                    {"ignored", test.ignored},
                    {"executable", test.executable.string()}});
  }
  return toText({{"version", kSchemaVersion}, {"tests", list}});
}

std::string fileStemOf(const Test& test) {
  std::string stem;
  for (const unsigned char byte : test.name.substr(0, kMostNameBytes)) {
    const bool isPlain = byte < 0x80 && (std::isalnum(byte) != 0 || byte == '_');
    if (isPlain || (!stem.empty() && stem.back() != '-')) stem += isPlain ? byte : '-';
  }
  return fmt::format("{}-{:012x}", stem.empty() ? "test" : stem,
                     hashOf(test.group + '\n' + test.name) >> 16);
}

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)) {
  if (folder_.empty()) return;
  std::error_code error;
  create_directories(folder_, error);
  if (error) {
    throw std::runtime_error(
        fmt::format("cannot make the folder `{}`: {}", folder_.string(), error.message()));
  }
  writeFile(folder_ / kSummaryFile,
            "version,group,name,verdict,executions,blocked,seconds,message,trace\n",
            std::ios::trunc);
}

void OutputFolder::add(const Test& test, const std::optional<Outcome>& outcome) const {
  if (folder_.empty()) return;
  std::string row =
      fmt::format("{},{},{},", kSchemaVersion, csvField(test.group), csvField(test.name));
  if (outcome) {
    const std::string trace = fileStemOf(test) + ".txt";
    writeFile(folder_ / trace, withoutColours(outcome->report), std::ios::trunc);
    row +=
        fmt::format("{},{},{},{:.3f},{},{}\n", nameOf(outcome->verdict), outcome->executions,
                    outcome->blocked, outcome->seconds,
                    csvField(outcome->remark.empty() ? outcome->headline : outcome->remark), trace);
  } else {
    row += fmt::format("ignored,,,,{},\n", csvField(test.ignoredBecause));
  }
  writeFile(folder_ / kSummaryFile, row, std::ios::app);
}

}  // namespace heddle::suite
