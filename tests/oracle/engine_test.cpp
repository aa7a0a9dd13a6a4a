#include <gtest/gtest.h>

#include "campaign.hpp"

namespace heddle::oracle {
namespace {

class Engine : public testing::TestWithParam<Model> {};

TEST_P(Engine, AgreesWithTheEnumerator) {
  // Only RC11 and RA have psc, whose corners are rare.
  const Campaign campaign{.count = GetParam() == Model::Rc11 ? 20000U : 5000U};
  const Tally tally = compareEngine(campaign, GetParam());
  EXPECT_EQ(tally.disagreements.size(), 0U) << tally.disagreements.front();
  // Agreement would mean little if the samples stopped having faults to find.
  EXPECT_GT(tally.executions, 10 * tally.programs);
  EXPECT_GT(tally.racy, tally.programs / 20);
  EXPECT_GT(tally.stuck, tally.programs / 20);
  EXPECT_GT(tally.failing, tally.programs / 100);
}

TEST_P(Engine, LeavesOutOnlyMirrorImages) {
  const Tally tally = compareEngine({.count = 1500, .hasSymmetry = true}, GetParam());
  EXPECT_EQ(tally.disagreements.size(), 0U) << tally.disagreements.front();
  EXPECT_GT(tally.mirrored, tally.executions / 4);
}

INSTANTIATE_TEST_SUITE_P(Oracle, Engine, testing::ValuesIn(kModels),
                         [](const auto& model) { return nameOf(model.param); });

}  // namespace
}  // namespace heddle::oracle
