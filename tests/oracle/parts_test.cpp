// Subtrees, bounds, sampling and estimates, against the plain search.
#include <gtest/gtest.h>

#include <algorithm>

#include "engine_run.hpp"
#include "explore/estimate.hpp"
#include "explore/sampler.hpp"
#include "generator.hpp"

namespace heddle::oracle {
namespace {

class Parts : public testing::TestWithParam<Model> {
 protected:
  [[nodiscard]] static SearchOptions options() {
    return {.model = parseMemoryModel(nameOf(GetParam())).value()};
  }
};

void add(Outcomes& all, Outcomes part) {
  all.complete.merge(part.complete);
  all.stuck.merge(part.stuck);
  all.races.merge(part.races);
  all.failedAssertions.merge(part.failedAssertions);
}

std::set<std::string> keysOf(const Outcomes& outcomes) {
  std::set<std::string> keys(outcomes.complete.begin(), outcomes.complete.end());
  keys.insert(outcomes.stuck.begin(), outcomes.stuck.end());
  return keys;
}

// As if in processes that have met the threads in different orders, and so schedule differently.
TEST_P(Parts, CoverTheSearchOnceWhereverItIsCut) {
  std::uint64_t stretches = 0;
  std::uint64_t cutForks = 0;
  for (std::uint64_t seed = 1; seed <= 600; seed++) {
    const Sample sample = generate(seed, {.size = 1000});
    Random random(seed);
    Driving driving = drivingFor(seed);
    Outcomes outcomes;
    for (std::vector<Subtree> left(1); !left.empty();) {
      const auto subtree = fromBytes<Subtree>(toBytes(left.back()));
      left.pop_back();
      stretches += subtree.openEvents != 0;
      cutForks += subtree.branchesLeft != 0;
      if (sample.roots == 1) driving.numbering = random.next();
      add(outcomes, observe(sample, driving, [&](Program& program) {
            Search search(program, options());
            search.boundExecutions(1 + random.below(4));
            ASSERT_EQ(search.enter(subtree), Search::Entered::Ready) << "seed " << seed;
            search.run();
            for (Subtree& rest : search.leave(random.below(40))) left.push_back(std::move(rest));
          }));
    }
    ASSERT_EQ(difference(search(sample, GetParam()), outcomes), "") << "seed " << seed;
  }
  EXPECT_GT(stretches, 100U);
  EXPECT_GT(cutForks, 100U);
}

TEST_P(Parts, SamplesAreExecutionsAndReachNearlyAll) {
  std::size_t all = 0;
  std::size_t reached = 0;
  for (std::uint64_t seed = 1; seed <= 100; seed++) {
    const Sample sample = generate(seed, {.size = 100});
    const std::set<std::string> expected = keysOf(search(sample, GetParam()));
    const std::set<std::string> sampled = keysOf(observe(sample, {}, [&](Program& program) {
      Sampler sampler(program, options());
      for (std::uint64_t number = 0; number < 100 * expected.size(); number++) {
        sampler.run(seed, number);
      }
    }));
    ASSERT_TRUE(std::ranges::includes(expected, sampled)) << "seed " << seed;
    all += expected.size();
    reached += sampled.size();
  }
  EXPECT_GT(reached, all * 8 / 10);
}

TEST_P(Parts, EachPreemptionAddsExecutionsUntilNoneIsLeftOut) {
  std::uint64_t bounded = 0;
  for (std::uint64_t seed = 1; seed <= 500; seed++) {
    const Sample sample = generate(seed);
    std::set<std::string> fewer;
    SearchResult result{.pruned = 1};
    SearchOptions bound = options();
    for (bound.maxPreemptions = 0; result.pruned != 0; bound.maxPreemptions++) {
      ASSERT_LT(bound.maxPreemptions, 30U) << "seed " << seed;
      std::set<std::string> keys = keysOf(
          observe(sample, {}, [&](Program& program) { result = Search(program, bound).run(); }));
      ASSERT_TRUE(std::ranges::includes(keys, fewer)) << "seed " << seed;
      bounded += !fewer.empty() && keys != fewer;
      fewer = std::move(keys);
    }
    ASSERT_EQ(fewer, keysOf(search(sample, GetParam()))) << "seed " << seed;
  }
  EXPECT_GT(bounded, 10U);
}

TEST_P(Parts, TheEstimateOfASmallSearchIsExact) {
  for (std::uint64_t seed = 1; seed <= 100; seed++) {
    static_cast<void>(observe(generate(seed, {.size = 300}), {}, [&](Program& program) {
      const SearchResult expected = Search(program, options()).run();
      Search search(program, options());
      const Estimate estimate =
          estimateSize(search, std::vector<Subtree>(1), 600, seed).estimate.value();
      EXPECT_TRUE(estimate.isExact);
      EXPECT_EQ(estimate.executions, expected.executions) << "seed " << seed;
      EXPECT_EQ(estimate.blocked, expected.blocked) << "seed " << seed;
    }));
  }
}

// Only a damaged file marks a read of the initial value as revisited. The search would look for its
// source in vain.
TEST(Subtrees, WithAFirstEventThatWasRevisitedAreRefused) {
  const auto use = [](Program& program) {
    Search search(program, {});
    search.visit();
    Subtree subtree{.events = search.encodeGraph()};
    EXPECT_EQ(search.enter(subtree), Search::Entered::Ready);
    constexpr char kRevisited = 1 << 5;
    subtree.events.at(1) |= kRevisited;
    EXPECT_THROW(static_cast<void>(search.enter(subtree)), Divergence);
  };
  static_cast<void>(observe(generate(1), {}, use));
}

INSTANTIATE_TEST_SUITE_P(Oracle, Parts, testing::ValuesIn(kModels),
                         [](const auto& model) { return nameOf(model.param); });

}  // namespace
}  // namespace heddle::oracle
