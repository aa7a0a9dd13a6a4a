// Shared searches of the oracle's random programs, against the search of one worker.
#include "workers/coordinator.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <atomic>
#include <csignal>
#include <map>

#include "base/hash.hpp"
#include "engine_run.hpp"
#include "explore/random.hpp"
#include "generator.hpp"

namespace heddle::workers {
namespace {

// Halts at about one execution in `odds`, if that is not 0, and at the same ones in any process.
class Halting final : public SharedProgram {
 public:
  Halting(Program& program, std::uint64_t odds) : program_(program), odds_(odds) {}

  [[nodiscard]] std::uint32_t roots() const override { return program_.roots(); }
  RunEnd run(Execution& execution) override {
    if (beforeRun) beforeRun();
    const RunEnd end = program_.run(execution);
    if (end != RunEnd::Complete || odds_ == 0) return end;
    return hashOf(encodeEvents(execution.graph())) % odds_ == 0 ? RunEnd::Halt : end;
  }
  void afterFork() override { isWorker = true; }

  std::function<void()> beforeRun;
  bool isWorker = false;

 private:
  Program& program_;
  std::uint64_t odds_;
};

// Workers that report in any order, after any number of executions, and that sometimes die.
class FicklePool final : public WorkerPool {
 public:
  FicklePool(SharedProgram& program, const SearchOptions& options, std::uint64_t seed)
      : worker_(program, options, 1), random_(seed), size_(2 + random_.below(7)) {}

  std::size_t hire() override { return size_; }
  [[nodiscard]] bool mayGrow() const override { return false; }
  void send(std::size_t worker, const std::string& message) override {
    if (!message.empty()) leases_.emplace(worker, fromBytes<Lease>(message));
  }
  std::optional<Message> receive(double /*seconds*/) override {
    auto entry = leases_.extract(std::next(leases_.begin(), random_.below(leases_.size())));
    entry.mapped().mostExecutions = 1 + random_.below(6);
    const Report report = worker_.work(entry.mapped(), [] { return false; });
    if (deaths_ < 3 && random_.below(8) == 0) {
      deaths_++;
      return Message{entry.key(), std::nullopt};
    }
    return Message{entry.key(), toBytes(report)};
  }

 private:
  Worker worker_;
  Random random_;
  std::size_t size_;
  std::map<std::size_t, Lease> leases_;
  int deaths_ = 0;
};

struct Reference {
  SearchResult result;
  std::string graph;  // at a halt
};

template <typename Check>
void forEachProgram(std::uint64_t count, bool halts, Check check) {
  for (std::uint64_t seed = 1; seed <= count; seed++) {
    SCOPED_TRACE(seed);
    const Settings settings{.search = {.model = static_cast<MemoryModel>(seed % 4)}, .workers = 1};
    const auto use = [&](Program& inner) {
      Halting program(inner, halts ? 30 : 0);
      Search search(program, settings.search);
      const SearchResult result = search.run();
      check(program, settings, Reference{result, encodeEvents(search.graph())}, seed);
    };
    static_cast<void>(oracle::observe(oracle::generate(seed), oracle::drivingFor(seed), use));
  }
}

void expectSame(const Outcome& outcome, const Reference& reference) {
  EXPECT_EQ(outcome.tally.executions, reference.result.executions);
  EXPECT_EQ(outcome.tally.blocked, reference.result.blocked);
  if (reference.result.end == SearchResult::End::Halted) {
    ASSERT_EQ(outcome.end, Outcome::End::Halted);
    EXPECT_EQ(outcome.halt->graph.events, reference.graph);
  } else {
    EXPECT_EQ(outcome.end, Outcome::End::Finished);
  }
}

TEST(Coordinator, CountsAndHaltsAsOneWorkerDoes) {
  std::uint64_t deaths = 0;
  std::uint64_t lateHalts = 0;
  for (const bool halts : {false, true}) {
    forEachProgram(1000, halts,
                   [&](auto& program, auto& settings, const auto& reference, auto seed) {
                     FicklePool pool(program, settings.search, seed);
                     Coordinator coordinator(program, settings, &pool);
                     coordinator.setSecondsAlone(0);
                     const Outcome outcome = coordinator.run(0, false);
                     expectSame(outcome, reference);
                     deaths += coordinator.statistics().deaths;
                     lateHalts += outcome.halt && outcome.tally.executions > 10;
                   });
  }
  EXPECT_GT(deaths, 200U);
  EXPECT_GT(lateHalts, 50U);
}

TEST(Coordinator, ResumesAfterEveryFewExecutions) {
  forEachProgram(400, true, [](auto& program, Settings settings, const auto& reference, auto seed) {
    settings.search.maxExecutions = 1 + seed % 5;
    std::optional<SearchState> saved;
    Outcome outcome;
    do {
      Coordinator coordinator(program, settings);
      if (saved) coordinator.resumeFrom(*saved);
      coordinator.saveWith([&](const SearchState& state) { saved = state; });
      outcome = coordinator.run(0, false);
    } while (outcome.end == Outcome::End::Bounded);
    expectSame(outcome, reference);
  });
}

class ForkedWorkers : public testing::Test {
 protected:
  // Shared with the workers.
  std::atomic<int>& runs =
      *new (mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
          std::atomic<int>;
};

TEST_F(ForkedWorkers, RedoTheWorkOfOneThatIsKilled) {
  std::uint64_t deaths = 0;
  forEachProgram(40, false,
                 [&](auto& program, Settings settings, const auto& reference, auto seed) {
                   runs = 0;
                   program.beforeRun = [&] {
                     if (program.isWorker && ++runs == static_cast<int>(1 + seed % 7))
                       std::raise(SIGKILL);
                   };
                   settings.workers = 3;
                   Coordinator coordinator(program, settings);
                   coordinator.setSecondsAlone(0);
                   expectSame(coordinator.run(0, false), reference);
                   deaths += coordinator.statistics().deaths;
                 });
  EXPECT_GT(deaths, 10U);
}

TEST_F(ForkedWorkers, ThatAlwaysDieLeaveTheSearchIncomplete) {
  forEachProgram(1, false,
                 [](auto& program, Settings settings, const auto& /*reference*/, auto /*seed*/) {
                   program.beforeRun = [&] {
                     if (program.isWorker) std::raise(SIGKILL);
                   };
                   settings.workers = 2;
                   Coordinator coordinator(program, settings);
                   coordinator.setSecondsAlone(0);
                   const Outcome outcome = coordinator.run(0, false);
                   EXPECT_EQ(outcome.end, Outcome::End::Troubled);
                   EXPECT_EQ(describeShortfalls(outcome, settings).size(), 1U);
                   EXPECT_EQ(coordinator.state().left.size(), 1U);
                 });
}

}  // namespace
}  // namespace heddle::workers
