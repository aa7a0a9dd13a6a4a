// Verdicts on programs that each turn on one rule. They are model-labelled, from the definitions.
#include <gtest/gtest.h>

#include "tpl/check.hpp"
#include "tpl/parser.hpp"
#include "tpl/robust.hpp"
#include "tpl/states/decide.hpp"

namespace heddle::tpl {
namespace {

constexpr Question kRa{Model::Ra};
constexpr Question kRc20{Model::Rc20};
constexpr Question kObservational{Model::Rc20, true};

Source programOf(const std::vector<std::string>& threads, int greatest = 3) {
  std::string text = "max_value " + std::to_string(greatest) + "; global x, y, z; na n;\n";
  char name = 'p';
  for (const std::string& body : threads) {
    text += std::string("fn ") + name++ + " { local a, b; " + body + " }\n";
  }
  return parse(text);
}

// Each stage of the reduced search, and the plain one, must find it.
Fault faultOf(const std::vector<std::string>& threads, Question question) {
  const Source source = programOf(threads);
  const auto faultIn = [](const Answer& answer) {
    EXPECT_FALSE(answer.limit);
    return answer.counterexample ? answer.counterexample->fault : Fault::None;
  };
  Limits limits(0, 0);
  const Fault fault = faultIn(decidePlainly(source, question, limits));
  for (const Stages stages : {Stages{}, Stages{0, true}, Stages{0, false}}) {
    EXPECT_EQ(faultIn(decide(source, question, limits, stages)), fault);
  }
  return fault;
}

TEST(TplRobustness, StoreBufferingNeedsScFences) {
  EXPECT_EQ(faultOf({"x.store(1); a = y.load();", "y.store(1); a = x.load();"}, kRa),
            Fault::StaleAccess);
  EXPECT_EQ(
      faultOf({"x.store(1); fence; a = y.load();", "y.store(1); fence; a = x.load();"}, kRc20),
      Fault::None);
}

TEST(TplRobustness, AnOldWriteOfTheSameValueIsStillStale) {
  EXPECT_EQ(faultOf({"x.store(0); a = y.load();", "y.store(0); a = x.load();"}, kRa),
            Fault::StaleAccess);
}

TEST(TplRobustness, RaIgnoresModes) {
  const std::vector<std::string> relaxed{"x.store(1); y.store(1);", "wait(y, 1); a = x.load();"};
  EXPECT_EQ(faultOf(relaxed, kRa), Fault::None);
  EXPECT_EQ(faultOf(relaxed, kRc20), Fault::StaleAccess);
}

TEST(TplRobustness, AReleaseSequenceRunsThroughUpdatesOnly) {
  const std::string reader = "wait(y, 2, acq); a = x.load();";
  EXPECT_EQ(faultOf({"x.store(1); y.store(1, rel); FADD(y, 1);", reader}, kRc20), Fault::None);
  EXPECT_EQ(faultOf({"x.store(1); y.store(1, rel); y.store(2);", reader}, kRc20),
            Fault::StaleAccess);
}

TEST(TplRobustness, InfersTheValuesThatAWaitDependsOn) {
  EXPECT_EQ(faultOf({"x.store(1); wait(y, 1);", "y.store(1); a = 1; wait(x, a);"}, kRa),
            Fault::None);
}

TEST(TplRobustness, ChecksAThreadThatIsBlocked) {
  EXPECT_EQ(faultOf({"x.store(1); wait(y, 0);", "y.store(1); BCAS(x, 0, 2);"}, kRa),
            Fault::StaleAccess);
}

TEST(TplRobustness, DoesNotPutOffAThreadForOneThatLoopsAlone) {
  EXPECT_EQ(faultOf({"l: a = FADD(z, 1); assume(a < 4); goto l;", "x.store(1); a = y.load();",
                     "y.store(1); a = x.load();"},
                    kRa),
            Fault::StaleAccess);
}

TEST(TplRobustness, FindsRacesExceptUnderSc) {
  const std::vector<std::string> racy{"n.nastore(1); y.store(1);", "wait(y, 1); a = n.naload();"};
  EXPECT_EQ(faultOf(racy, kRc20), Fault::Race);
  EXPECT_EQ(faultOf(racy, kRa), Fault::None);
  EXPECT_EQ(faultOf({"n.nastore(1);", "n.nastore(2);"}, {Model::Sc}), Fault::None);
}

Fault afterStaleLoad(const std::string& rest) {
  return faultOf({"x.store(1); y.store(1);", "wait(y, 1); a = x.load(); " + rest}, kObservational);
}

TEST(TplObservation, EachMentionIsAUse) {
  for (const char* use : {"b = a * 0;", "z.store(a);", "n.nastore(a);", "if (a) {}", "verify(a);",
                          "assert(a == 1);", "assume(a);", "wait(z, a);", "BCAS(z, 3, a);"}) {
    EXPECT_EQ(afterStaleLoad(use), Fault::TaintedUse) << use;
  }
}

TEST(TplObservation, EachOverwriteClearsTheTaint) {
  for (const std::string overwrite : {"a = 1;", "a = z.load();", "a = CAS(z, 1, 1);",
                                      "a = wait(z, 0);", "a = n.naload();", "a = FADD(z, 1);"}) {
    EXPECT_EQ(afterStaleLoad(overwrite + " verify(a);"), Fault::None) << overwrite;
  }
}

TEST(TplStates, MergesTheOldValuesOfThreadsThatAreHeldUp) {
  const std::string taker = "l: a = x.load(acq); BCAS(x, a, a + 1, acq, rel); goto l;";
  Limits limits(0, 0);
  const Answer answer = decide(programOf({taker, taker, taker, taker}, 99), kRc20, limits, {0});
  EXPECT_FALSE(answer.counterexample || answer.limit);
  EXPECT_LT(answer.states, 1'000'000U);  // unmerged, there are hundreds of millions
}

TEST(TplStates, KeepsEachValueThatMergedThreadsWaitFor) {
  EXPECT_EQ(faultOf({"x.store(1); y.store(1);", "z.store(1); z.store(2);",
                     "a = z.load(); wait(z, 2); wait(y, 1); wait(x, 2 * (a != 1));"},
                    kRc20),
            Fault::StaleAccess);
}

// A CAS that expects a negative value fails on every stale write, and one that expects 0 does not.
TEST(TplStates, DoesNotMergeACasThatCannotSucceedWithOneThatCan) {
  EXPECT_EQ(faultOf({"z.store(1); FADD(x, 1); y.store(1);",
                     "a = z.load(); wait(y, 1); wait(z, 1); CAS(x, a - 1, 2);"},
                    kRc20),
            Fault::StaleAccess);
}

TEST(TplStates, KeepsTheLessSynchronisedOfTwoWaysToAState) {
  for (const std::string blocks :
       {"{ y.store(1, rel); } { y.store(1); }", "{ y.store(1); } { y.store(1, rel); }"}) {
    EXPECT_EQ(
        faultOf({"x.store(1); oneof(" + blocks + ");", "wait(y, 1, acq); a = x.load();"}, kRc20),
        Fault::StaleAccess);
  }
}

TEST(TplStates, GivesNoProofWhenMemoryRunsShort) {
  const std::string mixer = "l: a = FADD(x, b); b = b * 3 + a + 1; assert(b < 251); goto l;";
  const report::Result result = checkRobustness(programOf({mixer, mixer, mixer}, 250), "t.tpl",
                                                {.search = {.model = MemoryModel::Sc}}, 64);
  EXPECT_EQ(result.verdict, Verdict::Incomplete);
  EXPECT_EQ(result.findings.at(0).message, "memory ran short before the search was done");
}

TEST(TplFindings, LeaveOutUnrelatedStepsAndCutLongRuns) {
  const report::Result result =
      checkRobustness(programOf({"x.store(1); while (a < 99) { a = FADD(y, 1); }", "z.store(1);",
                                 "wait(y, 100); a = x.load();"},
                                100),
                      "t.tpl", {});
  const report::Trace& trace = result.findings.at(0).trace;
  EXPECT_EQ(trace.steps, 103U);
  EXPECT_LT(trace.lines.size(), 50U);
  EXPECT_EQ(trace.lines.front().text, "line 2: x.store(1) writes 1");
  EXPECT_EQ(trace.lines.back().text, "line 4: a = x.load() reads 0  <- misses (1)");
}

report::Result explored(const std::vector<std::string>& threads, std::uint64_t unroll = 0) {
  return explore(programOf(threads, 9), "t.tpl", {.unroll = unroll});
}

TEST(TplExecutions, IncludeThoseOfWeakMemory) {
  EXPECT_EQ(explored({"x.store(1); a = y.load();", "y.store(1); a = x.load();"}).executions, 4U);
  EXPECT_EQ(explored({"x.store(1); y.store(1);", "wait(y, 1); a = x.load(); assert(a);"}).verdict,
            Verdict::Assertion);
}

TEST(TplExecutions, NeedNoBoundForALoopThatOnlyWaits) {
  EXPECT_EQ(explored({"y.store(1);", "while (a == 0) { a = y.load(); }"}).verdict, Verdict::Ok);
}

TEST(TplExecutions, KeepAnIterationThatOnlyReadsPlainly) {
  EXPECT_EQ(explored({"l: oneof({ a = n.naload(); goto l; } {}); y.store(1);",
                      "wait(y, 1); n.nastore(1);"})
                .verdict,
            Verdict::Race);
}

TEST(TplExecutions, EndTheirTraceAtARace) {
  const report::Result result = explored({"n.nastore(1);", "n.nastore(2); x.store(1);"});
  EXPECT_EQ(result.findings.at(0).trace.lines.back().text, "line 3: n.nastore(2) writes 2");
}

TEST(TplExecutions, AreIncompleteWhereALoopIsCut) {
  const std::string counter = "while (a < 6) { x.store(a); a = a + 1; } assert(0);";
  EXPECT_EQ(explored({counter}, 5).verdict, Verdict::Incomplete);
  EXPECT_EQ(explored({counter}, 6).verdict, Verdict::Assertion);
}

}  // namespace
}  // namespace heddle::tpl
