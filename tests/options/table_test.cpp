// Walks the table of options, so a new row is tested without a new test.
#include "options/table.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <boost/pfr/core.hpp>
#include <set>
#include <sstream>

namespace heddle::options {
namespace {

using Names = std::set<std::string>;

Names wordsOf(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

Names keysThatDecide(Decides decides) {
  Names keys;
  for (const Option& option : table()) {
    if (!option.key.empty() && option.decides == decides) keys.emplace(option.key);
  }
  return keys;
}

void change(std::string& text) { text += "a=b\n\\n\xff"; }
void change(bool& flag) { flag = !flag; }
void change(MemoryModel& model) { model = MemoryModel::Tso; }
void change(Format& format) { format = Format::Sarif; }
void change(auto& number) { number += 3; }

TEST(OptionTable, HasNoKeyOrFlagTwice) {
  Names seen;
  for (const Option& option : table()) {
    ASSERT_FALSE(option.key.empty() && option.flag.empty());
    for (const std::string_view name : {option.key, option.flag}) {
      EXPECT_TRUE(name.empty() || seen.emplace(name).second) << name;
    }
  }
}

TEST(OptionTable, GivesEachFlagAGroupAndHelp) {
  for (const Option& option : table()) {
    EXPECT_EQ(option.flag.empty(), option.group == Group::None) << option.key;
    EXPECT_EQ(option.flag.empty(), option.help.empty()) << option.key;
  }
}

TEST(OptionTable, EachSettingTravelsAndChangesNoOther) {
  for (const Option& option : table()) {
    if (option.key.empty()) continue;
    Settings sent;
    std::visit([](auto* member) { change(*member); }, option.memberOf(sent));
    const Settings received = decodeSettings(encodeSettings(sent));
    EXPECT_EQ(encodeChanges(received, {}, [](const Option&) { return true; }),
              std::string(option.key) + "=" + option.encode(sent) + "\n");
  }
}

// The table declares the other members itself, so they cannot be forgotten.
TEST(OptionTable, HasEveryMemberOfTheNestedStructs) {
  Settings settings;
  std::set<const void*> listed{&settings.search.mostRevisitsAtOnce};  // only tests change it
  for (const Option& option : table()) {
    if (option.key.empty()) continue;
    std::visit([&](const void* member) { listed.insert(member); }, option.memberOf(settings));
  }
  const auto expectListed = [&](const auto& member, std::size_t index) {
    EXPECT_TRUE(listed.contains(&member)) << "member " << index;
  };
  boost::pfr::for_each_field(settings.search, expectListed);
  boost::pfr::for_each_field(settings.inputs, expectListed);
  boost::pfr::for_each_field(settings.clients, expectListed);
}

TEST(OptionTable, KeepsTheKeysThatSavedFilesHold) {
  EXPECT_TRUE(std::ranges::includes(
      keysThatDecide(Decides::Behaviour),
      wordsOf(
          "model reduce max-events unroll leaks spurious-wakeups volatile-is-atomic allow "
          "program-folder time-floor robustness observational reuse-addresses other-inputs "
          "input-seed processors varies-rand chooses-picks reuses-at-once threads ops prefill "
          "rounds spec all-ids contents-only insert-may-fail delete-may-fail generator-style")));
  EXPECT_TRUE(std::ranges::includes(keysThatDecide(Decides::Coverage),
                                    wordsOf("max-preemptions shard shards samples seed estimate")));
  EXPECT_NO_THROW(static_cast<void>(decodeSettings("fail-on-exit-status=true")));
}

}  // namespace
}  // namespace heddle::options
