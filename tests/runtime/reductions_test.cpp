// Symmetry and reference counts: what each saves, and that each gives way where it does not apply.
#include <gtest/gtest.h>

#include "harness.hpp"
#include "runtime/reductions/reference_counts.hpp"
#include "runtime/reductions/symmetry.hpp"

namespace heddle::runtime {
namespace {

Findings check(void (*main)(), bool reduces = true) {
  Check reduced{.attach = [](Observers& observers) {
    attachSymmetry(observers);
    attachReferenceCounts(observers);
  }};
  reduced.settings.search.reduce = reduces;
  return reduced.run(main);
}

Value increment(void* counter) {
  return accessAtomic(addressOf(counter), updateOf(4, Update::Add, 1, Order::Relaxed)).old;
}

template <void* (*kRoutine)(void*)>
void runThreeAlike() {
  int* counter = make<int>();
  std::array<Thread*, 3> threads{};
  for (Thread*& thread : threads) thread = &spawnThread(kRoutine, counter);
  for (Thread* thread : threads) {
    if (!joinSymmetric(*thread, false)) joinThread(*thread);
  }
  require(load(counter) == 3);
}

void* count(void* counter) {
  increment(counter);
  return nullptr;
}

void* failIfLastSpawnedComesFirst(void* counter) {
  const bool isFirst = increment(counter) == 0;
  noteIdentityIsUsed();
  require(!isFirst || machine.id != ThreadId{3});
  return nullptr;
}

TEST(Symmetry, EqualThreadsNeedOneOrder) {
  const Findings findings = check(runThreeAlike<count>);
  EXPECT_EQ(findings.verdict, Verdict::Ok);
  EXPECT_EQ(findings.executions, 1);
  EXPECT_EQ(check(runThreeAlike<count>, false).executions, 6);
}

TEST(Symmetry, AThreadThatAsksWhichItIsEndsIt) {
  const Findings findings = check(runThreeAlike<failIfLastSpawnedComesFirst>);
  EXPECT_EQ(findings.verdict, Verdict::Assertion);
  EXPECT_EQ(findings.restarts, 1);
}

std::uint64_t change(std::uint64_t* references, Update update) {
  return __heddle_count(references, abi::describeAtomic(8, Order::AcqRel, update), 1);
}

void borrow(std::uint64_t* references) {
  change(references, Update::Add);
  require(change(references, Update::Subtract) != 1);
}

void drop(std::uint64_t* references) {
  if (change(references, Update::Subtract) == 1) release(references);
}

std::uint64_t* makeCount(std::uint64_t owners) {
  auto* references = make<std::uint64_t>();
  store(references, owners);
  return references;
}

TEST(ReferenceCounts, BorrowersMakeNoEvents) {
  const auto main = [] {
    std::uint64_t* references = makeCount(1);
    inParallel<std::uint64_t, borrow, borrow>(references);
    drop(references);
    require(regionAt(addressOf(references))->dead);
  };
  Check counts{.attach = attachReferenceCounts};
  const Findings findings = counts.run(main);
  EXPECT_EQ(findings.verdict, Verdict::Ok);
  EXPECT_EQ(findings.executions, 1);
  counts.settings.search.reduce = false;
  EXPECT_EQ(counts.run(main).executions, 6);
}

TEST(ReferenceCounts, AnOpenLastReleaseBringsThemBack) {
  const Findings findings = Check{.attach = attachReferenceCounts}.run(
      [] { inParallel<std::uint64_t, drop, drop>(makeCount(2)); });
  EXPECT_EQ(findings.verdict, Verdict::Ok);
  EXPECT_EQ(findings.restarts, 1);
  EXPECT_EQ(findings.executions, 2);
}

TEST(ReferenceCounts, ABorrowWithoutAnOwnerIsFound) {
  const Findings findings = check([] { inParallel<std::uint64_t, borrow, drop>(makeCount(1)); });
  EXPECT_TRUE(isBug(findings.verdict));
}

}  // namespace
}  // namespace heddle::runtime
