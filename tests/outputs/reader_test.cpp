// A suite and `heddle merge` write their outputs from results that they read back as JSON.
#include <gtest/gtest.h>

#include "report/fix_text.hpp"
#include "report/json_reader.hpp"
#include "report/picture.hpp"
#include "report/print.hpp"

namespace heddle::report {
namespace {

Result resultWithEveryPart() {
  using Kind = Chart::Step::Kind;
  const SourcePosition position{"a.c", 3, 4};
  const Picture picture{.threads = {{1, "run"}},
                        .steps = {{1, "store x", position, 1, "push", true}, {1, "load x"}},
                        .edges = {{Picture::Edge::Kind::Misses, 0, 1}},
                        .names = {{"block1", "a block"}},
                        .omitted = 5};
  Finding finding{.verdict = Verdict::NotRobust, .message = "stale"};
  finding.trace = {.threads = {{1, "run"}},
                   .lines = {{1, "store x", position}, {1, "load x", position, 2, 1, true}},
                   .steps = 4,
                   .picture = std::make_shared<Picture>(picture)};
  finding.chart = Chart{
      {"client", "server"},
      {{Kind::Send, 0, "ping", 1, std::nullopt, true, position}, {Kind::Receive, 1, "ping", 0, 0}}};
  finding.history = History{"[]", {{1, "pop()", "7", 2, 5, false}}, "[7]"};
  finding.cycle = {{"po", 1, 2}, {"fr", 2, 0}};
  finding.fix = Fix{.status = Fix::Status::Partial,
                    .summary = "partly",
                    .changes = {{position, "load", Order::Acquire, Order::SeqCst, "a macro"}},
                    .patch = "--- a/a.c\n",
                    .folder = "src"};
  return {.verdict = Verdict::NotRobust, .findings = {finding}};
}

TEST(JsonReader, KeepsEveryPartOfAFinding) {
  const std::string json = toJson(resultWithEveryPart(), false, true);
  EXPECT_EQ(toJson(fromJson(json), false, true), json);
}

TEST(JsonReader, KnowsAnAssumptionByItsIdAlone) {
  Result result{.assumptions = {Assumption::of(kEmptyInput)}};
  result.assumptions[0].text = "reworded";
  EXPECT_TRUE(contains(fromJson(toJson(result, false)).assumptions, kEmptyInput));
  EXPECT_FALSE(contains(fromJson(toJson(result, false)).assumptions, kTestSkipped));
}

// Version 0.1 wrote such results.
TEST(JsonReader, TakesAnAssumptionWithoutAnId) {
  const std::string json = toJson({.assumptions = {{.text = "no alarm"}}}, false);
  ASSERT_EQ(json.find("\"id\""), std::string::npos);
  EXPECT_EQ(fromJson(json).assumptions.at(0).text, "no alarm");
}

TEST(JsonReader, RefusesAChartThatPointsOutsideItself) {
  Result result = resultWithEveryPart();
  result.findings[0].chart->steps[0].peer = 2;
  EXPECT_THROW(static_cast<void>(fromJson(toJson(result, false))), std::runtime_error);
}

TEST(Patch, GivesItsEditsWhateverTheLinesAndNamesLookLike) {
  const Fix fix{.patch =
                    "--- a/x y.c\t\n+++ b/x y.c\t\n"
                    "@@ -4,3 +4,3 @@\n same\r\n--- a\r\n+++ b/c.c\r\n \r\n"
                    "--- \"a/q\\\"\\t.c\"\n+++ \"b/q\\\"\\t.c\"\n"
                    "@@ -9,1 +9,1 @@\n-old\n\\ No newline at end of file\n+new\n",
                .folder = "src"};
  const std::vector<Edit> edits = editsIn(fix);
  ASSERT_EQ(edits.size(), 2U);
  EXPECT_EQ(edits[0].position, (SourcePosition{"src/x y.c", 5}));
  EXPECT_EQ(edits[0].before + "|" + edits[0].after, "-- a|++ b/c.c");
  EXPECT_EQ(edits[1].position, (SourcePosition{"src/q\"\t.c", 9}));
  EXPECT_EQ(edits[1].before + "|" + edits[1].after, "old|new");
}

}  // namespace
}  // namespace heddle::report
