// `heddle merge`: joins the JSON results of a search's shards into the verdict of the whole.
#include <fmt/format.h>

#include <map>

#include "cli/options.hpp"
#include "report/bounds.hpp"
#include "report/input_file.hpp"
#include "report/json_reader.hpp"
#include "report/print.hpp"
#include "workers/teamwork.hpp"

namespace heddle::cli {
namespace {

using report::Result;

constexpr std::size_t kMostResultMiB = 1024;

struct Arguments {
  std::vector<std::string> files;
  Settings settings;
};

struct Part {
  std::string file;
  Result result;
};
using Parts = std::map<std::uint64_t, Part>;  // by shard

Result readShard(const std::string& file) {
  const std::string text = report::readInput(file, kMostResultMiB);
  try {
    Result result = report::fromJson(text);
    if (result.verdict == Verdict::Error && !result.findings.empty()) {
      throw std::runtime_error("that check ended in an error: " + result.findings[0].message);
    }
    if (!result.shard) throw std::runtime_error("that check had no --shard");
    if (result.shard->index == 0 || result.shard->index > result.shard->count) {
      throw std::runtime_error("its shard's number is out of range");
    }
    return result;
  } catch (const std::runtime_error& error) {
    throw UsageError(fmt::format("`{}` is not a shard's JSON result: {}", file, error.what()));
  }
}

Parts readParts(const std::vector<std::string>& files) {
  Parts parts;
  for (const std::string& file : files) {
    Result result = readShard(file);
    const report::Shard shard = *result.shard;
    if (!parts.empty()) {
      const Part& other = parts.begin()->second;
      if (!workers::areOfOneBuild(*other.result.shard, shard)) {
        throw UsageError(fmt::format(
            "`{}` and `{}` are of different builds of Heddle, whose shares of a search do not add "
            "up; check every shard with one build",
            other.file, file));
      }
      if (other.result.shard->search != shard.search || other.result.shard->count != shard.count) {
        throw UsageError(fmt::format(
            "`{}` and `{}` are of different programs, settings, shard counts or builds of Heddle",
            other.file, file));
      }
    }
    const auto [entry, isNew] = parts.try_emplace(shard.index, Part{file, std::move(result)});
    if (!isNew) {
      throw UsageError(
          fmt::format("`{}` and `{}` are both shard {}", entry->second.file, file, shard.index));
    }
  }
  return parts;
}

report::Finding cut(std::string message) {
  return {.verdict = Verdict::Incomplete, .message = std::move(message)};
}

void addMissing(const Parts& parts, Result& merged) {
  constexpr std::size_t kMostNamed = 10;
  const std::uint64_t count = parts.begin()->second.result.shard->count;
  std::vector<std::uint64_t> named;
  for (std::uint64_t index = 1; index <= count && named.size() < kMostNamed; index++) {
    if (!parts.contains(index)) named.push_back(index);
  }
  if (named.empty()) return;
  const std::uint64_t missing = count - parts.size();
  merged.findings.push_back(cut(fmt::format("{} of {} shards {} missing: {}{}", missing, count,
                                            missing == 1 ? "is" : "are", fmt::join(named, ", "),
                                            missing > named.size() ? ", ..." : "")));
}

void add(const Result& part, Result& merged) {
  merged.executions += part.executions;
  merged.blocked += part.blocked;
  if (part.protocol) {
    report::ProtocolCounts& counts = merged.protocol ? *merged.protocol : merged.protocol.emplace();
    counts.deadlocked += part.protocol->deadlocked;
    counts.errors += part.protocol->errors;
    counts.nonterminating += part.protocol->nonterminating;
  }
  merged.buildSeconds += part.buildSeconds;
  merged.exploreSeconds += part.exploreSeconds;
  for (const report::Assumption& assumption : part.assumptions) {
    report::addOnce(merged.assumptions, assumption);
  }
  if (part.shard->isFinished) return;
  if (part.findings.empty()) merged.findings.push_back(cut("a shard did not finish"));
  for (report::Finding finding : part.findings) {
    finding.notes.push_back(fmt::format("in shard {} of {}", part.shard->index, part.shard->count));
    merged.findings.push_back(std::move(finding));
  }
}

// What only the whole search can show.
void checkCoverage(const Parts& parts, Result& merged) {
  const report::Shard& first = *parts.begin()->second.result.shard;
  std::vector<std::string> missed = first.missedGoals;
  bool sawFailedAssumption = false;
  for (const auto& [index, part] : parts) {
    const report::Shard& shard = *part.result.shard;
    if (shard.partition != first.partition) {
      return merged.findings.push_back(cut(fmt::format(
          "shards {} and {} divided the search differently, so the program depends on something "
          "that differs between their machines",
          first.index, index)));
    }
    std::erase_if(missed, [&](const std::string& goal) {
      return std::ranges::count(shard.missedGoals, goal) == 0;
    });
    sawFailedAssumption = sawFailedAssumption || shard.sawFailedAssumption;
  }
  if (!missed.empty()) {
    merged.findings.push_back({.verdict = Verdict::Assertion, .message = missed.front()});
  } else if (merged.executions == 0 && sawFailedAssumption) {
    merged.assumptions.push_back(report::Assumption::of(report::kAssumedAway));
  } else if (merged.executions == 0) {
    merged.findings.push_back(cut(report::kNoExecutionEnds));
  }
}

int gravityOf(Verdict verdict) { return isBug(verdict) ? 2 : verdict == Verdict::Unsupported; }

Result merge(Parts parts) {
  Result merged{.model = parts.begin()->second.result.model};
  addMissing(parts, merged);
  // One that took on the whole search has counted what the others did.
  const auto hasDoneAll = [](const auto& entry) {
    return entry.second.result.shard->isWhole && entry.second.result.shard->isFinished;
  };
  const auto hasFault = [](const auto& entry) {
    return gravityOf(entry.second.result.verdict) > 0;
  };
  if (const auto whole = std::ranges::find_if(parts, hasDoneAll);
      whole != parts.end() && std::ranges::none_of(parts, hasFault)) {
    parts = Parts{*whole};
  }
  for (const auto& [index, part] : parts) add(part.result, merged);
  if (merged.findings.empty()) checkCoverage(parts, merged);
  if (merged.protocol) merged.protocol->isExhaustive = merged.findings.empty();
  if (merged.findings.empty()) return merged;

  const auto gravest = std::ranges::max_element(
      merged.findings, {},
      [](const report::Finding& finding) { return gravityOf(finding.verdict); });
  std::rotate(merged.findings.begin(), gravest, gravest + 1);
  merged.verdict = merged.findings.front().verdict;
  if (isBug(merged.verdict)) merged.findings.resize(1);
  return merged;
}

}  // namespace

Runner defineMerge(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("RESULT", arguments->files, "What each shard printed under --format json")
      ->type_name("");
  command.option_defaults()->take_last();
  addOption(command, "--allow-incomplete", arguments->settings);
  addOptions(command, Group::Output, arguments->settings);
  return [arguments](const std::vector<std::string>& trailing) {
    try {
      arguments->files.insert(arguments->files.end(), trailing.begin(), trailing.end());
      if (arguments->files.empty()) throw UsageError("no result given; try `heddle merge FILE...`");
      return report::print(merge(readParts(arguments->files)), arguments->settings);
    } catch (const std::exception& error) {
      return report::printError(error.what(), arguments->settings);
    }
  };
}

}  // namespace heddle::cli
