#include "outcomes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <sstream>

namespace heddle::oracle {
namespace {

std::string show(const std::string& key) { return key; }
std::string show(Site site) {
  return std::to_string(site.thread) + "." + std::to_string(site.index);
}
std::string show(const Race& race) { return show(race.first) + " with " + show(race.second); }
std::string show(const Readings& readings) {
  std::string text;
  for (const auto& [site, value] : readings) text += fmt::format("{}={} ", show(site), value);
  return text;
}

template <typename Set>
std::string surplus(const char* label, const char* what, const Set& left, const Set& right) {
  std::vector<typename Set::value_type> only;
  std::ranges::set_difference(left, right, std::back_inserter(only));
  if (only.empty()) return "";
  return fmt::format("{} {} {} (of {}), such as {}\n", only.size(), label, what, left.size(),
                     show(only.front()));
}

template <typename Set>
std::string compare(const char* what, const Set& expected, const Set& actual) {
  return surplus("missing", what, expected, actual) +
         surplus("repeated or forbidden", what, actual, expected);
}

// A thread's number is one digit, and comes before a dot.
std::string renamed(std::string key, const std::vector<int>& names) {
  for (std::size_t at = key.find('.'); at != std::string::npos; at = key.find('.', at + 1)) {
    key[at - 1] = static_cast<char>('0' + names[key[at - 1] - '0']);
  }
  std::istringstream text(key);
  const std::multiset<std::string> entries(std::istream_iterator<std::string>(text), {});
  return std::accumulate(
      entries.begin(), entries.end(), std::string(),
      [](std::string all, const auto& entry) { return std::move(all) + entry + ' '; });
}

Outcomes upToSymmetry(const Sample& sample, const Outcomes& outcomes) {
  std::vector<std::vector<int>> renamings;
  std::vector<int> names(sample.threads.size());
  std::iota(names.begin(), names.end(), 0);
  const std::vector<int> identity = names;
  const auto original = [&](int thread) { return sample.originalOf(thread); };
  do {
    if (std::ranges::equal(names, identity, {}, original, original)) renamings.push_back(names);
  } while (std::ranges::next_permutation(names).found);

  const auto leastOfEach = [&](const std::multiset<std::string>& keys) {
    std::set<std::string> least;
    for (const std::string& key : keys) {
      std::set<std::string> images;
      for (const std::vector<int>& renaming : renamings) images.insert(renamed(key, renaming));
      least.insert(*images.begin());
    }
    return std::multiset(least.begin(), least.end());
  };
  const auto inOriginal = [&](Site site) { return Site{original(site.thread), site.index}; };
  Outcomes merged{.complete = leastOfEach(outcomes.complete), .stuck = leastOfEach(outcomes.stuck)};
  for (const auto& [first, second] : outcomes.races)
    merged.races.insert(std::minmax({inOriginal(first), inOriginal(second)}));
  for (const Site site : outcomes.failedAssertions)
    merged.failedAssertions.insert(inOriginal(site));
  return merged;
}

}  // namespace

std::string keyOf(std::vector<EventOutcome> entries) {
  std::ranges::sort(entries, {}, &EventOutcome::site);
  std::string key;
  for (const EventOutcome& entry : entries) {
    key += show(entry.site);
    if (entry.source.thread != kNone) key += "<" + show(entry.source);
    if (entry.position != 0) key += "@" + std::to_string(entry.position);
    key += ' ';
  }
  return key;
}

bool isInStartUp(const Sample& sample, Site site) {
  const Code& code = sample.threads.front();
  return site.thread == 0 &&
         site.index < std::ranges::find(code, Op::Spawn, &Instruction::op) - code.begin();
}

bool givesReading(const Sample& sample, Site site) {
  const Instruction& instruction = sample.threads[site.thread][site.index];
  return mayRead(instruction.op) && isSimpleAccess(instruction.op) && !instruction.asLoop &&
         instruction.mode != Mode::Plain && !isInStartUp(sample, site);
}

std::string difference(const Outcomes& expected, const Outcomes& actual) {
  return compare("complete executions", expected.complete, actual.complete) +
         compare("stuck executions", expected.stuck, actual.stuck) +
         compare("races", expected.races, actual.races) +
         compare("failed assertions", expected.failedAssertions, actual.failedAssertions) +
         compare("readings", expected.readings, actual.readings);
}

std::string differenceUpToSymmetry(const Sample& sample, const Outcomes& expected,
                                   const Outcomes& actual) {
  return surplus("repeated or forbidden", "executions", actual.complete, expected.complete) +
         difference(upToSymmetry(sample, expected), upToSymmetry(sample, actual));
}

}  // namespace heddle::oracle
