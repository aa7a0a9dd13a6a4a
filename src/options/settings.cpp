// Settings travel as `key=value` lines. The form is written here rather than taken from JSON
// because a file name may hold any bytes, and must arrive unchanged.
#include "options/settings.hpp"

#include <fmt/format.h>

#include <charconv>
#include <sstream>
#include <stdexcept>

#include "report/outputs.hpp"

namespace heddle {
namespace {

template <typename SettingsType, typename Visitor>
void forEachSetting(SettingsType& settings, const Visitor& visit) {
  visit("model", settings.search.model);
  visit("reduce", settings.search.reduce);
  visit("timeout", settings.search.timeoutSeconds);
  visit("max-events", settings.search.maxEvents);
  visit("format", settings.format);
  visit("unroll", settings.unroll);
  visit("leaks", settings.leaks);
  visit("spurious-wakeups", settings.spuriousWakeups);
  visit("volatile-is-atomic", settings.volatileIsAtomic);
  visit("allow", settings.allowed);
  visit("allow-incomplete", settings.allowIncomplete);
  visit("print-executions", settings.printExecutions);
  visit("races", settings.racesFile);
  visit("dot", settings.dotFile);
  visit("html", settings.htmlFile);
  visit("junit", settings.junitFile);
  visit("sarif", settings.sarifFile);
  visit("subject", settings.subject);
  visit("keeps-picture", settings.keepsPicture);
  visit("program-folder", settings.programFolder);
  visit("build-seconds", settings.buildSeconds);
  visit("receipt", settings.receiptFile);
  visit("result", settings.resultFile);
  visit("colour", settings.colour);
  visit("show-output", settings.showOutput);
  visit("max-executions", settings.search.maxExecutions);
  visit("max-preemptions", settings.search.maxPreemptions);
  visit("checkpoint", settings.checkpointFile);
  visit("reuse-checkpoint", settings.reuseCheckpoint);
  visit("replay", settings.replay);
  visit("debug", settings.debug);
  visit("recipe", settings.recipe);
  visit("workers", settings.workers);
  visit("token-pipe", settings.tokenPipe);
  visit("resume", settings.resumeFile);
  visit("shard", settings.shard);
  visit("shards", settings.shards);
  visit("samples", settings.samples);
  visit("seed", settings.seed);
  visit("estimate", settings.estimate);
  visit("time-floor", settings.timeFloor);
  visit("robustness", settings.robustness);
  visit("observational", settings.observational);
  visit("fix-seconds", settings.fixSeconds);
  visit("patch", settings.patchFile);
  visit("trial", settings.candidateFile);
  visit("reuse-addresses", settings.reuseAddresses);
  visit("other-inputs", settings.triesOtherInputs);
  visit("input-seed", settings.inputs.seed);
  visit("processors", settings.inputs.processors);
  visit("varies-rand", settings.inputs.variesRand);
  visit("chooses-picks", settings.inputs.choosesPicks);
  visit("reuses-at-once", settings.inputs.reusesAtOnce);
  visit("threads", settings.clients.threads);
  visit("ops", settings.clients.calls);
  visit("prefill", settings.clients.prefill);
  visit("rounds", settings.clients.rounds);
  visit("spec", settings.clients.spec);
  visit("all-ids", settings.clients.allIds);
  visit("contents-only", settings.clients.contentsOnly);
  visit("insert-may-fail", settings.clients.insertMayFail);
  visit("delete-may-fail", settings.clients.deleteMayFail);
  visit("generator-style", settings.clients.isGeneratorStyle);
  visit("emit-clients", settings.clients.emitFolder);
  visit("emit-arguments", settings.clients.emitArguments);
}

std::string encode(MemoryModel model) { return std::string(nameOf(model)); }
std::string encode(Format format) { return std::string(report::nameOf(format)); }
std::string encode(const std::string& text) {
  std::string result;
  for (const char byte : text) {
    if (byte == '\n' || byte == '\\') result += '\\';
    result += byte == '\n' ? 'n' : byte;
  }
  return result;
}
template <typename Number>
std::string encode(Number number) {
  return fmt::to_string(number);
}

// Each returns whether the text was valid.
bool decode(std::string_view text, MemoryModel& model) {
  const std::optional<MemoryModel> parsed = parseMemoryModel(text);
  model = parsed.value_or(model);
  return parsed.has_value();
}
bool decode(std::string_view text, Format& format) {
  format = report::parseFormat(text).value_or(Format::Human);
  return text == encode(format);
}
bool decode(std::string_view text, bool& flag) {
  flag = text == "true";
  return text == encode(flag);
}
bool decode(std::string_view text, std::string& result) {
  result.clear();
  for (std::size_t index = 0; index < text.size(); index++) {
    const bool escaped = text[index] == '\\';
    if (escaped && ++index == text.size()) return false;
    result += escaped && text[index] == 'n' ? '\n' : text[index];
  }
  return true;
}
template <typename Number>
bool decode(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end();
}

void decodeLine(std::string_view line, Settings& settings) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) {
    throw std::runtime_error(fmt::format("{}: `{}` is not key=value", kSettingsVariable, line));
  }
  const std::string_view key = line.substr(0, equals);
  const std::string_view text = line.substr(equals + 1);
  // Saved files may hold this one, which is now always so.
  bool known = key == "fail-on-exit-status";
  forEachSetting(settings, [&](std::string_view name, auto& value) {
    if (name != key) return;
    known = true;
    if (!decode(text, value)) {
      throw std::runtime_error(
          fmt::format("{}: `{}` is not a valid value for `{}`", kSettingsVariable, text, key));
    }
  });
  if (!known) throw std::runtime_error(fmt::format("{}: unknown key `{}`", kSettingsVariable, key));
}

}  // namespace

std::string encodeSettings(const Settings& settings) {
  std::string text;
  forEachSetting(settings, [&](std::string_view name, const auto& value) {
    text += fmt::format("{}={}\n", name, encode(value));
  });
  return text;
}

Settings decodeSettings(const std::string& text) {
  Settings settings;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) decodeLine(line, settings);
  }
  return settings;
}

}  // namespace heddle
