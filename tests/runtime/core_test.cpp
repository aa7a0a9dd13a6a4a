// Slots, observers and the scheduler.
#include <gtest/gtest.h>

#include <set>

#include "harness.hpp"

namespace heddle::runtime {
namespace {

const CheckState<int> runs;
const RunState<RunList<std::uint32_t>> choices;
const RunState<std::string> text;
const PerThread<int> own;
const Refinement<int> level("test-level", 1);
const Note<std::vector<int>> seen("test-seen", mergeLists<int>);

void requireEqual(int& value, int&& other) {
  if (value != other) throw std::runtime_error("differs");
}
const Premise<int> given("test-given", requireEqual);

TEST(Scheduler, MakesEachChoiceOnce) {
  std::multiset<std::vector<std::uint32_t>> all;
  const Check check{.inspect = [&] { all.emplace(choices->begin(), choices->end()); }};
  const Findings findings = check.run([] {
    // Enough events for runs to start from snapshots in the middle.
    for (int round = 0; round < 10; round++) {
      const std::uint32_t choice = choose(2);
      choices->push(choice);
    }
  });
  EXPECT_EQ(findings.executions, 1024);
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), 1024);
  for (const auto& each : all) EXPECT_EQ(each.size(), 10);
}

TEST(Scheduler, AStoppedThreadDiscardsTheRun) {
  const Findings findings = Check().run([] {
    if (choose(3) == 1) stopThread(Stop::Assumption);
  });
  EXPECT_EQ(findings.executions, 2);
}

TEST(Scheduler, AFaultInStartUpEndsTheCheck) {
  const Findings findings = Check().run([] { unsupported("this"); });
  EXPECT_EQ(findings.verdict, Verdict::Unsupported);
  EXPECT_EQ(findings.executions, 0);
}

TEST(Slots, StateThatOwnsMemoryRewindsToo) {
  std::set<std::string> all;
  const Check check{.inspect = [&] { all.insert(*text); }};
  check.run([] {
    *text = "start-up, ";
    const bool isFirst = choose(2) == 0;
    *text += isFirst ? "first" : "second";
  });
  EXPECT_EQ(all, (std::set<std::string>{"start-up, first", "start-up, second"}));
}

void countOnce(int* /*unused*/) { require(++*own == 1); }

TEST(Slots, EachThreadHasItsOwn) {
  const Findings findings = Check().run([] {
    *own = 7;
    static_cast<void>(choose(2));
    inParallel<int, countOnce, countOnce>(nullptr);
    require(*own == 7);
  });
  EXPECT_EQ(findings.verdict, Verdict::Ok);
  EXPECT_EQ(findings.executions, 2);
}

TEST(Slots, ARefinementOutlivesARestartButNotTheCheck) {
  std::vector<int> counts;
  const Check check{.inspect = [&] { counts.push_back(++*runs); }};
  for (int turn = 0; turn < 2; turn++) {
    const Findings findings = check.run([] {
      leaveStartUp();
      if (choose(*level + 1) == 1 && *level == 1) {
        ++*level;
        restartSearch();
      }
    });
    EXPECT_EQ(findings.restarts, 1);
    EXPECT_EQ(findings.executions, 3);
  }
  EXPECT_EQ(counts, (std::vector{1, 2, 3, 4, 1, 2, 3, 4}));
}

TEST(Slots, WhatTravelsFollowsFromTheKind) {
  std::string refinements;
  std::string notes;
  {
    const MachineLifetime sender({});
    *runs = 9;
    *level = 5;
    *seen = {1, 2};
    *given = 3;
    refinements = saveShared({Sharing::Refinement});
    notes = saveShared({Sharing::Note, Sharing::Premise});
  }
  const MachineLifetime receiver({});
  *seen = {2, 4};
  loadShared(notes, Sharing::Note);
  EXPECT_EQ(*seen, (std::vector{2, 4, 1}));
  EXPECT_EQ(*level, 1);
  loadShared(refinements, Sharing::Refinement);
  EXPECT_EQ(*level, 5);
  EXPECT_EQ(*runs, 0);
  EXPECT_THROW(loadShared(notes, Sharing::Premise), std::runtime_error);
}

TEST(Observers, AllHearOfAnOccurrenceInOrder) {
  Hook<void(std::string&)> hook;
  hook.attach([](std::string& log) { log += "a"; });
  hook.attach([](std::string& log) { log += "b"; });
  std::string log;
  hook(log);
  EXPECT_EQ(log, "ab");
}

TEST(Observers, TheFirstAnswerEndsAQuestion) {
  Hook<std::optional<int>(int)> hook;
  EXPECT_EQ(hook(1), std::nullopt);
  hook.attach([](int number) { return number > 0 ? std::optional(0) : std::nullopt; });
  hook.attach([](int /*number*/) { return std::optional(2); });
  EXPECT_EQ(hook(1), 0);
  EXPECT_EQ(hook(0), 2);
}

}  // namespace
}  // namespace heddle::runtime
