// SARIF 2.1.0, for code scanning. A rule is a verdict, and a result is a finding.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "report/document.hpp"
#include "report/fix_text.hpp"
#include "report/text.hpp"

namespace heddle::report {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using Check = Document::Check;

constexpr const char* kRootName = "SRCROOT";

// Code scanning wants paths from the top of the repository, wherever the check was started.
fs::path findRoot() {
  std::error_code ignored;
  fs::path here = fs::current_path(ignored);
  for (fs::path folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
  }
  return here;
}

std::string encodePath(const fs::path& path) {
  std::string text;
  for (const unsigned char byte : path.string()) {
    const bool isPlain = byte < 0x80 && (std::isalnum(byte) != 0 || byte == '/' || byte == '.' ||
                                         byte == '-' || byte == '_');
    text += isPlain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return text;
}

// In a message, braces make placeholders and [text](target) makes a link.
Json messageOf(std::string_view text) {
  std::string plain;
  for (const std::string_view line : linesOf(text)) {
    plain += (plain.empty() ? "" : "\n") + printable(line);
  }
  plain = replaced(replaced(plain, "{", "{{"), "}", "}}");
  if (plain.find("](") != std::string::npos) {
    plain = replaced(replaced(replaced(plain, "\\", "\\\\"), "[", "\\["), "]", "\\]");
  }
  return {{"text", plain}};
}

std::string_view levelOf(Verdict verdict) { return isBug(verdict) ? "error" : "warning"; }

Json regionOf(const SourcePosition& position) {
  Json region = {{"startLine", position.line}};
  const std::optional<std::string> line = position.column == 0 ? std::nullopt : readLine(position);
  // Heddle's columns count bytes, and SARIF's count characters.
  if (line) region["startColumn"] = widthOf(line->substr(0, position.column - 1)) + 1;
  return region;
}

std::string changesOf(Fix fix) {
  fix.patch.clear();
  return drawChanges(fix, {});
}

class Writer {
 public:
  explicit Writer(const Document& document) : document_(document) {
    for (const std::string& note : document.notes) notify("note", note);
    for (const Check& check : document.checks) {
      if (!check.isSkipped) add(check);
    }
  }

  [[nodiscard]] Json log() const {
    Json rules = Json::array();
    for (const Verdict verdict : rules_) {
      const Json description = messageOf(fmt::format("Heddle met {}", phraseOf(verdict)));
      rules.push_back({{"id", nameOf(verdict)},
                       {"shortDescription", description},
                       {"defaultConfiguration", {{"level", levelOf(verdict)}}}});
    }
    const Json invocation = {{"executionSuccessful", isSuccessful_},
                             {"exitCode", document_.exitCode},
                             {"toolExecutionNotifications", notifications_}};
    const Json driver = {{"name", "Heddle"}, {"version", HEDDLE_VERSION}, {"rules", rules}};
    const Json run = {
        {"tool", {{"driver", driver}}},
        {"invocations", Json::array({invocation})},
        {"originalUriBaseIds", {{kRootName, {{"uri", "file://" + encodePath(root_ / "")}}}}},
        {"columnKind", "unicodeCodePoints"},
        {"results", results_},
        {"properties", {{"verdict", nameOf(document_.verdict)}}}};
    return {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
            {"version", "2.1.0"},
            {"runs", Json::array({run})}};
  }

 private:
  void notify(std::string_view level, const std::string& text) {
    notifications_.push_back({{"level", level}, {"message", messageOf(text)}});
  }

  void add(const Check& check) {
    const Result& result = check.result;
    const std::string prefix = document_.isSuite ? check.name + ": " : "";
    for (const Assumption& assumption : result.assumptions) {
      const std::string place = fileAndLine(assumption.position);
      notify("note",
             prefix + "assuming: " + assumption.text + (place.empty() ? "" : " (" + place + ")"));
    }
    if (result.relaxation) {
      notify("note", prefix + result.relaxation->summary + "\n" + changesOf(*result.relaxation));
    }
    // A test that panics as it should is `ok`, and has a finding all the same.
    if (result.verdict == Verdict::Ok) return;
    std::vector<Finding> findings = result.findings;
    if (findings.empty() || findings.front().verdict != result.verdict) {
      findings = {{.verdict = result.verdict, .message = check.headline()}};
    } else if (!check.remark.empty()) {
      findings.front().why.push_back(check.remark);
    }
    for (const Finding& finding : findings) {
      if (finding.verdict == Verdict::Error) isSuccessful_ = false;
      const SourcePosition place = placeOf(finding, check);
      // Code scanning refuses a whole file if one result has no location.
      if (finding.verdict == Verdict::Error || (!isBug(finding.verdict) && !place.isKnown())) {
        notify(finding.verdict == Verdict::Error ? "error" : "warning", prefix + finding.message);
      } else {
        results_.push_back(resultOf(finding, place, check, prefix));
      }
    }
  }

  // Where it went wrong, or failing that the nearest thing that is known.
  [[nodiscard]] SourcePosition placeOf(const Finding& finding, const Check& check) const {
    std::vector<SourcePosition> places;
    places.reserve(finding.labels.size() + finding.trace.lines.size());
    for (const Label& label : finding.labels) places.push_back(label.position);
    const std::size_t labelled = places.size();
    for (const Trace::Line& line : finding.trace.lines) places.push_back(line.position);
    if (finding.chart) {
      for (const Chart::Step& step : finding.chart->steps) places.push_back(step.position);
    }
    std::reverse(places.begin() + labelled, places.end());
    const auto known = std::ranges::find_if(places, &SourcePosition::isKnown);
    if (known != places.end()) return *known;
    std::error_code ignored;
    if (fs::is_regular_file(document_.subject, ignored)) return {document_.subject, 1};
    return isBug(finding.verdict) ? SourcePosition{check.name, 1} : SourcePosition{};
  }

  [[nodiscard]] Json resultOf(const Finding& finding, const SourcePosition& place,
                              const Check& check, const std::string& prefix) {
    std::string text = prefix + finding.message;
    for (const std::string& sentence : finding.why) text += "\n" + sentence;
    // A fix that was checked takes the place of a guess.
    const bool isChecked = finding.fix && !finding.fix->changes.empty();
    if (!isChecked && !finding.help.empty()) text += "\nhelp: " + finding.help;
    if (finding.fix) text += "\nfix: " + finding.fix->summary + "\n" + changesOf(*finding.fix);
    if (std::ranges::count(rules_, finding.verdict) == 0) rules_.push_back(finding.verdict);
    Json result = {{"ruleId", nameOf(finding.verdict)},
                   {"ruleIndex", std::ranges::find(rules_, finding.verdict) - rules_.begin()},
                   {"level", levelOf(finding.verdict)},
                   {"message", messageOf(text)},
                   {"locations", Json::array({locationOf(place, "")})}};
    for (const Label& label : finding.labels) {
      if (!label.position.isKnown()) continue;
      const std::string step = label.traceLine == 0 ? "" : fmt::format("({}) ", label.traceLine);
      Json location = locationOf(label.position, step + label.text);
      location["id"] = &label - finding.labels.data();
      result["relatedLocations"].push_back(std::move(location));
    }
    for (const StackTrace& stack : finding.stacks) result["stacks"].push_back(stackOf(stack));
    if (Json steps = stepsOf(finding); !steps.empty()) {
      // One flow for all threads, since viewers would show each thread's as a path of its own.
      const Json flow = {{"locations", std::move(steps)}};
      result["codeFlows"].push_back({{"threadFlows", Json::array({flow})}});
    }
    const std::vector<Edit> edits = isChecked ? editsIn(*finding.fix) : finding.edits;
    if (!edits.empty()) {
      result["fixes"].push_back(fixOf(edits, isChecked ? finding.fix->summary : finding.help));
    }
    result["properties"] = {{"check", check.name}, {"model", modelNameOf(check.result)}};
    return result;
  }

  [[nodiscard]] Json artifactOf(const std::string& file) const {
    std::error_code ignored;
    const fs::path whole = fs::absolute(file, ignored).lexically_normal();
    const fs::path relative = whole.lexically_relative(root_);
    if (relative.empty() || *relative.begin() == "..") {
      return {{"uri", "file://" + encodePath(whole)}};
    }
    return {{"uri", encodePath(relative)}, {"uriBaseId", kRootName}};
  }

  [[nodiscard]] Json locationOf(const SourcePosition& position, const std::string& text) const {
    Json location = Json::object();
    if (position.isKnown()) {
      location["physicalLocation"] = {{"artifactLocation", artifactOf(position.file)},
                                      {"region", regionOf(position)}};
    }
    if (!text.empty()) location["message"] = messageOf(text);
    return location;
  }

  [[nodiscard]] Json stackOf(const StackTrace& stack) const {
    Json frames = Json::array();
    for (const Frame& frame : stack.frames) {
      frames.push_back(
          {{"location", locationOf(frame.position, frame.function)}, {"threadId", stack.thread}});
    }
    // The schema wants a result's stacks to differ.
    return {{"message", messageOf(fmt::format("{}, by T{}", stack.role, stack.thread))},
            {"frames", frames}};
  }

  [[nodiscard]] Json stepsOf(const Finding& finding) const {
    Json steps = Json::array();
    std::size_t number = 0;
    const auto addStep = [&](const SourcePosition& position, const std::string& actor,
                             const std::string& text) {
      number++;
      if (!position.isKnown()) return;
      const std::string words = fmt::format("({}) {}: {}", number, actor, text);
      steps.push_back({{"location", locationOf(position, words)}, {"executionOrder", number}});
    };
    for (const Trace::Line& line : finding.trace.lines) {
      addStep(line.position, threadTitle(line.thread, ""), line.text);
    }
    if (!finding.chart || number > 0) return steps;
    for (const Chart::Step& step : finding.chart->steps) {
      addStep(step.position, finding.chart->processes.at(step.process), step.text);
    }
    return steps;
  }

  [[nodiscard]] Json fixOf(const std::vector<Edit>& edits, const std::string& summary) const {
    std::map<std::string, Json> replacements;
    for (const Edit& edit : edits) {
      const Json region = {{"startLine", edit.position.line},
                           {"startColumn", 1},
                           {"endColumn", widthOf(edit.before) + 1}};
      replacements[edit.position.file].push_back(
          {{"deletedRegion", region}, {"insertedContent", {{"text", edit.after}}}});
    }
    Json changes = Json::array();
    for (const auto& [file, inFile] : replacements) {
      changes.push_back({{"artifactLocation", artifactOf(file)}, {"replacements", inFile}});
    }
    return {{"description", messageOf(summary)}, {"artifactChanges", changes}};
  }

  const Document& document_;
  fs::path root_ = findRoot();
  std::vector<Verdict> rules_;
  Json results_ = Json::array();
  Json notifications_ = Json::array();
  bool isSuccessful_ = true;
};

}  // namespace

std::string toSarif(const Document& document) {
  return Writer(document).log().dump(1, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace heddle::report
