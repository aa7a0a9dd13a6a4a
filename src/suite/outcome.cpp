#include "suite/outcome.hpp"

#include <nlohmann/json.hpp>

#include "report/print.hpp"

namespace heddle::suite {
namespace {

using Json = nlohmann::ordered_json;

std::optional<Verdict> parseVerdict(const std::string& name) {
  for (int number = 0; number <= static_cast<int>(Verdict::Unsupported); number++) {
    if (nameOf(static_cast<Verdict>(number)) == name) return static_cast<Verdict>(number);
  }
  return std::nullopt;
}

report::SourcePosition positionIn(const Json& item) {
  const Json& position = item.at("position");
  if (position.is_null()) return {};
  return {position.at("file"), position.at("line"), position.at("column")};
}

int severityOf(Verdict verdict) {
  if (isBug(verdict)) return 4;
  if (verdict == Verdict::Error) return 3;
  if (verdict == Verdict::Unsupported) return 2;
  return verdict == Verdict::Incomplete ? 1 : 0;
}

}  // namespace

std::optional<Outcome> parseOutcome(const std::string& json) try {
  const Json result = Json::parse(json);
  const std::optional<Verdict> verdict = parseVerdict(result.at("verdict"));
  if (!verdict) return std::nullopt;
  Outcome outcome{.verdict = *verdict,
                  .executions = result.at("executions"),
                  .blocked = result.at("blocked"),
                  .output = result.value("output", ""),
                  .json = json};
  outcome.isTolerated = result.value("tolerated", false);
  if (const Json& findings = result.at("findings"); !findings.empty()) {
    const std::string message = findings[0].at("message");
    outcome.headline = message.substr(0, message.find('\n'));
    outcome.position = positionIn(findings[0]);
  }
  for (const Json& assumption : result.at("assumptions")) {
    outcome.assumptions.push_back(
        {assumption.at("text"), positionIn(assumption), assumption.value("id", "")});
  }
  return outcome;
} catch (const Json::exception&) {
  return std::nullopt;
}

Outcome errorOutcome(const std::string& message, MemoryModel model) {
  const report::Result result{.verdict = Verdict::Error,
                              .model = model,
                              .findings = {{.verdict = Verdict::Error, .message = message}}};
  return {.verdict = Verdict::Error,
          .headline = message.substr(0, message.find('\n')),
          .report = report::toTerminal(result, false),
          .json = report::toJson(result, false)};
}

Totals::Totals(const Outcomes& outcomes, bool allowIncomplete) {
  bool areAllTolerated = true;
  for (const std::optional<Outcome>& outcome : outcomes) {
    if (!outcome) {
      ignored++;
      continue;
    }
    verdicts[outcome->verdict]++;
    executions += outcome->executions;
    blocked += outcome->blocked;
    if (severityOf(outcome->verdict) > severityOf(worst)) worst = outcome->verdict;
    if (outcome->verdict == Verdict::Incomplete && !outcome->isTolerated) areAllTolerated = false;
  }
  exitCode = exitCodeOf(worst, allowIncomplete || areAllTolerated);
}

std::string withoutColours(std::string_view text) {
  std::string plain;
  bool isInColour = false;
  for (const char byte : text) {
    if (byte == '\x1b') isInColour = true;
    if (!isInColour) plain += byte;
    if (byte == 'm' || byte == '\n') isInColour = false;
  }
  return plain;
}

}  // namespace heddle::suite
