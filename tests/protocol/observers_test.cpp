#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "script.hpp"

namespace heddle::protocol::testing {
namespace {

using Json = nlohmann::json;

template <typename... Observers>
Summary observe(const std::string& program, const Config& config, Observers&... observers) {
  const Script script = parseScript(program, Delivery::p2p);
  return explore([&] { return toSystem(script); }, config, observers...);
}

TEST(Observers, RecordEachStepOfARevisit) {
  RecordingObserver recorder;
  observe("?? / 0!1 0!2", {}, recorder);
  EXPECT_EQ(render(recorder.steps()), R"(add 0.0 recv
0.0 tries a timeout
add 1.0 send 1 to 0 (p2p)
add 1.1 send 2 to 0 (p2p)
execution: full
process 0           process 1
0.0 recv: timeout   1.0 send 1 to 0 (p2p)
                    1.1 send 2 to 0 (p2p)

1.1 revisits 0.0
inconsistent
1.0 revisits 0.0
add 1.1 send 2 to 0 (p2p)
execution: full
process 0             process 1
0.0 recv 1 from 1.0   1.0 send 1 to 0 (p2p)
                      1.1 send 2 to 0 (p2p)

1.1 does not revisit 0.0 from here
)");
}

TEST(Observers, HearOfNoBranchBeyondTheBound) {
  RecordingObserver recorder;
  observe("? / nd(2) 0!1 0!2 / nd(2)", {.max_executions = 1}, recorder);
  EXPECT_EQ(render(recorder.steps()).find("revisits"), std::string::npos);
}

TEST(Observers, AgreeWithEachOtherAndAcrossThreads) {
  const std::string program = "? ?? ?{1} / nd(2) 0!1 0!2 / ?? 0!3 / 2!4 0!2";
  CountingObserver counter;
  CollectingObserver collector;
  TraceObserver tracer;
  const Summary summary = observe(program, {.threads = 2}, counter, collector, tracer);
  CountingObserver alone;
  observe(program, {}, alone);

  const Json totals = Json::parse(tracer.json()).at("summary");
  for (const StepCounts& counts : {counter.counts(), alone.counts()}) {
    EXPECT_EQ(totals, Json({{"events_added", counts.events_added},
                            {"rf_choices", counts.rf_choices},
                            {"inconsistent", counts.inconsistent},
                            {"backward_revisits", counts.backward_revisits},
                            {"revisits_rejected", counts.revisits_rejected},
                            {"threads_blocked", counts.threads_blocked},
                            {"full", summary.full},
                            {"blocked", summary.blocked},
                            {"errors", 0}}));
    EXPECT_EQ(counts.full, collector.graphs(ExecutionKind::full).size());
    EXPECT_EQ(counts.blocked, collector.graphs(ExecutionKind::blocked).size());
  }
  for (const auto& entry : totals.items()) {
    EXPECT_EQ(entry.value() == 0, entry.key() == "errors") << entry.key();
  }
}

TEST(Observers, TheTraceHasTheFieldsOfMustMc) {
  TraceObserver tracer("a \"name\"");
  observe("? ? / nd(2) 0!1 / 0!2", {.priorities = {2, 0, 1}}, tracer);
  const Json trace = Json::parse(tracer.json());
  EXPECT_EQ(trace.at("version"), 1);
  EXPECT_EQ(trace.at("meta").at("program"), "a \"name\"");
  EXPECT_EQ(trace.at("meta").at("num_threads"), 3);
  const Json& steps = trace.at("steps");
  EXPECT_EQ(steps.at(1), Json::parse(R"({"kind": "event_added", "e": [0, 0], "graph": {"threads": [
      [{"label": {"type": "recv", "pred": "recv#0", "blocking": true}, "stamp": 1, "rf": null}], [],
      [{"label": {"type": "send", "model": "p2p", "dst": 0, "val": "2"}, "stamp": 0}]]}})"));
  EXPECT_EQ(steps.at(2).at("src"), Json({2, 0}));
  EXPECT_EQ(steps.at(3).at("graph").at("threads").at(1).at(0),
            Json::parse(R"({"label": {"type": "nondet", "set": ["0", "1"]}, "stamp": 2,
                            "chosen": null})"));
  EXPECT_EQ(steps.at(7).at("exec"), "full");
  EXPECT_EQ(steps.at(8).at("kind"), "backward_revisit");
  EXPECT_EQ(steps.at(8).at("deleted"), Json::parse("[[1, 1]]"));
  EXPECT_THROW(tracer.save("/dev/null/trace.json"), std::runtime_error);
}

TEST(Observers, RenderEachExecutionWithItsUnreadSends) {
  std::ostringstream text;
  RenderingObserver renderer(text);
  observe("1!1 1!2 / ?", {}, renderer);
  EXPECT_EQ(text.str(), R"(execution 1: full; unread: 0.1
process 0               process 1
0.0 send 1 to 1 (p2p)   1.0 recv 1 from 0.0
0.1 send 2 to 1 (p2p)

)");
}

TEST(Observers, AnExceptionLeavesTheSearchFromAnyThread) {
  struct Impatient : Observer {
    void on_execution(const GraphView&, ExecutionKind) override {
      if (--patience == 0) throw std::range_error("enough");
    }
    int patience = 100;
  } observer;
  EXPECT_THROW(observe("nd(10) nd(10) nd(10)", {.threads = 2}, observer), std::range_error);
}

}  // namespace
}  // namespace heddle::protocol::testing
