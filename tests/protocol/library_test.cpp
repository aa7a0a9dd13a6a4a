// The library as a user meets it: outcomes, limits, odd processes and message types.
#include <gtest/gtest.h>

#include <heddle/protocol.hpp>
#include <memory>

namespace heddle::protocol {
namespace {

using Ints = Context<int>;

template <typename... Bodies>
auto systemOf(Bodies... bodies) {
  return [=] {
    System<int> system;
    (system.add(bodies), ...);
    return system;
  };
}

Process sendTwo(Ints& c) {
  c.send(1, 1, Delivery::asyn);
  c.send(1, 2, Delivery::asyn);
  co_return;
}

Process receiveOne(Ints& c) { co_await c.recv(); }

Process wantOne(Ints& c) { c.assert_that(co_await c.recv() == 1, "one first"); }

Process spin(Ints& c) {
  for (;;) c.send(0, 0);
  co_return;
}

void expectFailure(const Summary& summary, FailureKind kind, const std::string& words) {
  EXPECT_FALSE(summary.ok());
  ASSERT_EQ(summary.failures.size(), 1) << summary;
  EXPECT_EQ(summary.failures[0].kind, kind);
  EXPECT_NE(summary.failures[0].report.find(words), std::string::npos) << summary;
}

TEST(Outcomes, AFailedAssertionStopsTheSearchOrIsCounted) {
  const auto build = systemOf(sendTwo, wantOne, [](Ints& c) -> Process { co_await c.choose(3); });
  const Summary first = explore(build);
  expectFailure(first, FailureKind::assertion, "an assertion of process 1 failed: one first");
  EXPECT_EQ(first.errors, 1);
  EXPECT_FALSE(first.exhaustive);
  EXPECT_EQ(first.failures[0].process, 1);
  EXPECT_TRUE(first.failures[0].file.ends_with("library_test.cpp"));

  const Summary all = explore(build, {.stop_on_error = false});
  EXPECT_EQ(all.full, 3);
  EXPECT_EQ(all.errors, 3);
  EXPECT_EQ(all.failures.at(0).executions, 3);
  EXPECT_TRUE(all.exhaustive);
}

TEST(Outcomes, AFailedAssertionEndsItsProcessEvenIfCaught) {
  const auto stubborn = [](Ints& c) -> Process {
    try {
      c.assert_that(false);
      ADD_FAILURE();
    } catch (...) {
      c.send(1, 1);
    }
    co_await c.recv_timeout();
    ADD_FAILURE();
  };
  CollectingObserver all;
  EXPECT_EQ(explore(systemOf(stubborn, receiveOne), {.stop_on_error = false}, all).errors, 1);
  EXPECT_EQ(all.executions().at(0).graph.key(), "e/");
}

TEST(Outcomes, ADeadlockIsCountedAndExplained) {
  const auto picky = [](Ints& c) -> Process {
    co_await c.recv();
    co_await c.recv([](int value) { return value == 1; });
  };
  const Summary summary = explore(systemOf(sendTwo, picky));
  EXPECT_EQ(summary.full, 1);
  EXPECT_EQ(summary.blocked, 1);
  EXPECT_TRUE(summary.exhaustive);
  expectFailure(summary, FailureKind::deadlock, "does not accept 2 from (2)");
  EXPECT_FALSE(explore(systemOf(sendTwo, picky), {.stop_on_deadlock = true}).exhaustive);
}

TEST(Outcomes, NonTerminationIsNeverExhaustive) {
  const auto poll = [](Ints& c) -> Process {
    for (;;) co_await c.recv_timeout();
  };
  for (const bool stops : {true, false}) {
    for (const Summary& summary : {explore(systemOf(spin), {.stop_on_error = stops}),
                                   explore(systemOf(poll), {.stop_on_error = stops})}) {
      expectFailure(summary, FailureKind::nontermination, "has not ended after 10,000 events");
      EXPECT_EQ(summary.nonterminating, 1);
      EXPECT_EQ(summary.errors, 0);
      EXPECT_FALSE(summary.exhaustive);
    }
  }
  const auto fails = [](Ints& c) -> Process { co_return c.assert_that(false); };
  const Summary both = explore(systemOf(spin, fails), {.stop_on_error = false});
  EXPECT_EQ(both.errors, 1);
  EXPECT_FALSE(both.exhaustive);
}

TEST(Outcomes, AProcessMayMakeExactlyTheMostEvents) {
  for (const unsigned most : {1, 2}) {
    const Summary summary = explore([&] {
      System<int> system = systemOf(sendTwo, receiveOne)();
      system.max_events = most;
      return system;
    });
    EXPECT_EQ(summary.ok(), most == 2);
  }
}

TEST(Limits, TheSummarySaysWhetherAnyWasReached) {
  const auto build = systemOf([](Ints& c) -> Process { co_await c.choose(5); });
  const Summary cut = explore(build, {.max_executions = 4, .threads = 2});
  EXPECT_EQ(cut.full, 4);
  EXPECT_FALSE(cut.exhaustive);
  EXPECT_TRUE(explore(build, {.max_executions = 5}).ok());

  const auto endless = systemOf([](Ints& c) -> Process {
    for (int round = 0; round < 100; round++) co_await c.choose(2);
  });
  EXPECT_FALSE(explore(endless, {.threads = 2, .timeout = 0.05}).exhaustive);
  for (const unsigned threads : {1, 2}) {
    const Summary full = explore(endless, {.threads = threads, .max_memory_mib = 1});
    EXPECT_TRUE(full.out_of_memory);
    EXPECT_FALSE(full.ok());
  }
}

TEST(Limits, ASearchOutgrowsWhatItRemembers) {
  const auto build = systemOf([](Ints& c) -> Process {
    for (int round = 0; round < 18; round++) co_await c.choose(2);
  });
  EXPECT_EQ(explore(build).full, 1 << 18);
}

TEST(Limits, LongExecutions) {
  for (const Delivery delivery : {Delivery::p2p, Delivery::mbox}) {
    const auto source = [=](Ints& c) -> Process {
      for (int value = 0; value < 3000; value++) c.send(1, value, delivery);
      co_return;
    };
    const auto sink = [](Ints& c) -> Process {
      for (int value = 0; value < 3000; value++) c.assert_that(co_await c.recv() == value);
    };
    EXPECT_TRUE(explore(systemOf(source, sink)).ok());
  }
  const auto echo = [](Ints& c) -> Process {
    for (;;) {
      c.send(1 - c.id(), 0, Delivery::mbox);
      co_await c.recv();
    }
  };
  expectFailure(explore(systemOf(echo, echo)), FailureKind::nontermination, "more steps ...");
}

TEST(Limits, ManyDistinctMessages) {
  const auto source = [](Ints& c) -> Process { c.send(0, co_await c.choose(300)); };
  const auto sink = [](Ints& c) -> Process {
    co_await c.recv_timeout([](int value) { return value % 3 == 0; });
  };
  EXPECT_EQ(explore(systemOf(sink, source)).full, 400);
}

TEST(Limits, BadConfigurationsAreRefused) {
  const auto build = systemOf(sendTwo, receiveOne);
  for (const std::vector<int>& order : {std::vector{0}, {0, 0}, {1, 2}, {-1, 0}, {0, 1, 2}}) {
    EXPECT_THROW(explore(build, {.priorities = order}), std::invalid_argument);
  }
  EXPECT_THROW(explore(build, {.timeout = -1}), std::invalid_argument);
  EXPECT_EQ(explore(systemOf(), {.threads = 2}).full, 1);
}

TEST(BadProcesses, AreReportedWhereTheyGoWrong) {
  const auto expect = [](auto body, FailureKind kind, const std::string& words) {
    const Summary summary = explore(systemOf(sendTwo, body));
    expectFailure(summary, kind, words);
    EXPECT_EQ(summary.errors, 1);
  };
  expect(
      [](Ints& c) -> Process {
        const int value = co_await c.recv();
        throw std::runtime_error(std::to_string(value));
      },
      FailureKind::exception, "process 1 threw an exception: 1");
  expect([](Ints&) -> Process { throw 3; }, FailureKind::exception, "no std::exception");
  expect([](Ints& c) -> Process { co_await c.recv([](int) -> bool { throw std::bad_cast(); }); },
         FailureKind::exception, "given 1, a predicate of process 1 threw");
  expect([](Ints& c) -> Process { co_return c.send(2, 0); }, FailureKind::misuse,
         "sends to process 2, which does not exist");
  expect([](Ints& c) -> Process { co_return c.send(Address(), 0); }, FailureKind::misuse,
         "sends to process -1");
  expect([](Ints& c) -> Process { co_await c.nondet(std::vector<int>()); }, FailureKind::misuse,
         "empty set");
  expect([](Ints&) -> Process { co_await std::suspend_always(); }, FailureKind::misuse,
         "no part of this library");
}

TEST(BadProcesses, ADifferentReplayIsNoticedInEachExecutionOfASmallSearch) {
  for (int odd = 0; odd < 7; odd++) {
    int runs = 0;
    const auto body = [&](Ints& c) -> Process {
      if (co_await c.choose(7) == odd) c.send(0, runs++);
    };
    EXPECT_FALSE(explore(systemOf(body)).exhaustive) << odd;
  }
}

TEST(BadProcesses, ADifferentReplayIsNoticedEvenInOneExecution) {
  std::atomic<int> runs = 0;
  const auto expect = [&](auto body, const std::string& words) {
    for (const unsigned threads : {1, 2}) {
      runs = 0;
      const Summary summary =
          explore(systemOf(sendTwo, body), {.stop_on_error = false, .threads = threads});
      expectFailure(summary, FailureKind::divergence, words);
      EXPECT_FALSE(summary.exhaustive);
    }
  };
  expect([&](Ints& c) -> Process { co_return c.send(0, runs++); },
         "it sends 1 to process 0 (p2p) at line");
  expect([&](Ints& c) -> Process { co_return c.assert_that(runs++ == 0); },
         "where before it ended");
  expect([&](Ints& c) -> Process { co_await c.nondet(std::vector(1, runs++)); }, "1 other value");
  expect(
      [&](Ints& c) -> Process {
        const int wanted = 1 + runs++;
        co_await c.recv([&](int value) { return value == wanted; });
      },
      "a predicate rejects 1, and before it did not");
}

TEST(Processes, APredicateSeesTheLocalsAsTheyWereAtItsReceive) {
  const auto counter = [](Ints& c) -> Process {
    for (int wanted = 1; wanted <= 2; wanted++) {
      co_await c.recv_timeout([&](int value) { return value == wanted; });
    }
  };
  EXPECT_EQ(explore(systemOf(sendTwo, counter), {.priorities = {1, 0}}).full, 4);
}

TEST(Processes, AMutableClosureStartsAfresh) {
  const auto body = [count = 0](Ints& c) mutable -> Process {
    co_await c.recv();
    c.assert_that(++count == 1);
  };
  EXPECT_TRUE(explore(systemOf(sendTwo, body)).ok());
}

TEST(Processes, AnAbandonedRunIsDestroyedAndSendsNothing) {
  const auto token = std::make_shared<int>();
  const auto body = [&](Ints& c) -> Process {
    const std::shared_ptr<void> farewell(nullptr, [&c, token](void*) { c.send(0, 9); });
    co_await c.recv();
    co_await c.serve([](int) { return false; });
  };
  CollectingObserver all;
  EXPECT_TRUE(explore(systemOf(sendTwo, body), {}, all).ok());
  EXPECT_EQ(all.executions().at(1).graph.key(), "s1s1/r0.1");
  EXPECT_EQ(token.use_count(), 1);
}

TEST(Processes, AChoiceIsFromASet) {
  const auto body = [](Ints& c) -> Process {
    co_await c.nondet(std::vector{3, 1, 3, 2, 1});
    co_await c.nondet({0.5, 0.5, 1.5});
    co_await c.nondet(std::vector{true, false});
  };
  EXPECT_EQ(explore(systemOf(body)).full, 12);
}

TEST(Messages, NeedOnlyBeCopiedAndCompared) {
  struct Ordered {
    explicit Ordered(std::string given) : text(std::move(given)) {}
    bool operator<(const Ordered& other) const { return text < other.text; }
    std::string text;
  };
  const auto textOf = []<typename Message>(const Message& message) {
    System<Message> system;
    system.add([&](Context<Message>& c) -> Process {
      c.send(0, message);
      c.assert_that(detail::mayBeEqual(co_await c.recv(), message));
    });
    CollectingObserver all;
    EXPECT_TRUE(explore([&] { return system; }, {}, all).ok());
    const GraphEvent& send = all.executions().at(0).graph[{0, 0}];
    EXPECT_TRUE(detail::mayBeEqual(std::any_cast<Message>(send.message), message));
    return send.text;
  };
  EXPECT_EQ(textOf(Ordered("a")), "Ordered");
  EXPECT_EQ(textOf(std::tuple()), "()");
  EXPECT_EQ(textOf(std::variant<int, std::string>("a")), "a");
  EXPECT_EQ(textOf(std::pair(std::vector{1, 2}, std::optional<bool>())), "([1, 2], none)");
}

TEST(Messages, ThatAnOrderDoesNotTellApartAreNotMerged) {
  struct Ballot {
    bool operator<(const Ballot& other) const { return term < other.term; }
    int term;
    std::string voter;
  };
  const auto build = [] {
    System<Ballot> system;
    system.add([](Context<Ballot>& c) -> Process {
      const std::vector<Ballot> ballots = {{1, "a"}, {1, "b"}};
      c.send(0, co_await c.nondet(ballots));
      const Ballot ballot = co_await c.recv();
      c.assert_that(ballot.voter == "a");
    });
    return system;
  };
  const Summary summary = explore(build, {.stop_on_error = false});
  EXPECT_EQ(summary.full, 1);
  EXPECT_EQ(summary.errors, 1);
}

TEST(Replay, RepeatsAFailureOrSaysWhyNot) {
  const auto build = systemOf(sendTwo, wantOne);
  const Failure failure = explore(build).failures.at(0);
  const Summary again = replay(build, failure.saved + "\n");
  EXPECT_EQ(again.errors, 1);
  EXPECT_EQ(again.failures.at(0).graph.key(), failure.graph.key());

  std::string altered = failure.saved;
  altered[altered.size() / 2] ^= 1;
  for (const std::string& bad :
       {std::string(), altered, failure.saved.substr(0, 30), failure.saved + "0",
        "heddle-protocol-2" + failure.saved.substr(17)}) {
    EXPECT_THROW(replay(build, bad), std::invalid_argument) << bad;
  }
  EXPECT_THROW(replay(systemOf(sendTwo, receiveOne), failure.saved), std::invalid_argument);
  EXPECT_THROW(replay(systemOf(sendTwo), failure.saved), std::invalid_argument);
}

// Files of the first version stay readable.
TEST(Replay, ReadsVersionOne) {
  EXPECT_EQ(
      replay(
          systemOf(sendTwo, wantOne),
          "heddle-protocol-1-18000000ffffffff0f01904e0c000000000000010302010800ab91d697ecbfcba922")
          .errors,
      1);
}

}  // namespace
}  // namespace heddle::protocol
