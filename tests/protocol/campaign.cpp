#include "campaign.hpp"

#include <fmt/format.h>

#include <numeric>
#include <unordered_set>

#include "explore/random.hpp"
#include "explore/subtree.hpp"
#include "protocol/search.hpp"
#include "protocol/snapshot.hpp"

namespace heddle::protocol::testing {
namespace {

std::vector<int> shuffled(std::size_t count, Random& random) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (; count > 1; count--) std::swap(order[count - 1], order[random.below(count)]);
  return order;
}

struct Gatherer : Observer {
  void on_execution(const GraphView& graph, ExecutionKind outcome) override {
    const std::string fault = dynamic_cast<const Snapshot&>(graph).graph().audit();
    if (!fault.empty()) throw std::logic_error("the audit of a graph: " + fault);
    const ExecutionGraph copy = graph.copy();
    repeats += executions.emplace(traceOf(copy), outcome).second ? 0 : 1;
    keys.insert(copy.key());
  }

  Executions executions;
  std::set<std::string> keys;
  std::uint64_t repeats = 0;
};

struct KeyCounter : Observer {
  void on_execution(const GraphView& graph, ExecutionKind) override { keys.insert(graph.key()); }
  [[nodiscard]] bool wants_steps() const override { return false; }

  std::unordered_set<std::string> keys;
};

// Replaces each execution by the least of those that differ from it only in which symmetric process
// plays which part.
Executions upToSymmetry(const Executions& executions, int symmetric) {
  Executions classes;
  for (const auto& [trace, outcome] : executions) {
    std::vector<int> names(trace.size());
    std::iota(names.begin(), names.end(), 0);
    Trace least = trace;
    while (std::next_permutation(names.end() - symmetric, names.end())) {
      Trace renamed(trace.size());
      for (std::size_t process = 0; process < trace.size(); process++) {
        for (Token& token : renamed[names[process]] = trace[process]) {
          if (token.process >= 0) token.process = names[token.process];
        }
      }
      least = std::min(least, renamed);
    }
    classes[least] = outcome;
  }
  return classes;
}

class Comparison {
 public:
  Comparison(const Script& script, const Simulation& simulation, std::uint64_t seed)
      : script_(script), expected_(simulation.executions), random_(seed) {}

  // Throws std::logic_error.
  std::size_t run() {
    const Config plain{.stop_on_error = false, .faults = script_.faults, .symmetry = false};
    require(explored(plain) == expected_, "the executions");
    Config config = plain;
    config.symmetry = true;
    config.priorities = shuffled(script_.actors.size(), random_);
    const Executions reduced = explored(config);
    require(upToSymmetry(reduced, script_.symmetric) == upToSymmetry(expected_, script_.symmetric),
            "the executions up to symmetry, in another order");
    config.priorities = shuffled(script_.actors.size(), random_);
    config.threads = 2;
    require(explored(config) == reduced, "two threads");
    require(exploredInParts() == reduced, "a search in parts");
    checkSamples(reduced);
    checkFirstFailure();
    return reduced.size();
  }

 private:
  static void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
  }

  Executions explored(const Config& config) {
    Gatherer gatherer;
    const Summary summary = explore([&] { return toSystem(script_); }, config, gatherer);
    require(gatherer.repeats == 0, "an execution was repeated");
    require(gatherer.keys.size() == gatherer.executions.size(), "the keys");
    require(summary.exhaustive, "the search was not exhaustive");
    require(summary.full + summary.blocked + summary.errors == gatherer.keys.size(), "the summary");
    return std::move(gatherer.executions);
  }

  // As workers do: it stops often, and each part goes to a search that remembers nothing.
  Executions exploredInParts() {
    Gatherer gatherer;
    ObserverList observers({&gatherer});
    Search search(toSystem(script_).blueprint(), {script_.faults}, {{}, false, false}, observers);
    search.limitMemory(0);
    for (std::vector<Subtree> left(1); !left.empty();) {
      require(search.enter(left.back()) == Explorer::Entered::Ready, "entering a part");
      left.pop_back();
      search.limitMemory(0);
      search.boundExecutions(1 + random_.below(4));
      if (search.run().end == SearchResult::End::Exhausted) continue;
      for (Subtree& part : search.leave(random_.below(12))) left.push_back(std::move(part));
    }
    require(gatherer.repeats == 0, "an execution was repeated in parts");
    return std::move(gatherer.executions);
  }

  void checkSamples(const Executions& all) {
    Gatherer gatherer;
    ObserverList observers({&gatherer});
    Search search(toSystem(script_).blueprint(), {script_.faults}, {}, observers);
    for (int number = 0; number < 10; number++) search.sample(random_.next(), number);
    for (const auto& [trace, outcome] : gatherer.executions) {
      // A failed assertion ends a sample at once.
      const auto known = all.find(trace);
      require(known != all.end() ? known->second == outcome : outcome == ExecutionKind::error,
              "a sample");
    }
  }

  void checkFirstFailure() {
    const auto build = [&] { return toSystem(script_); };
    const Summary summary = explore(build, {.stop_on_deadlock = true, .faults = script_.faults});
    const auto isFull = [](const auto& execution) {
      return execution.second == ExecutionKind::full;
    };
    require(summary.ok() == std::ranges::all_of(expected_, isFull), "the verdict");
    for (const Failure& failure : summary.failures) {
      const Summary again = replay(build, failure.saved);
      require(again.failures.size() == 1 && again.failures[0].report == failure.report, "a replay");
    }
  }

  const Script& script_;
  const Executions& expected_;
  Random random_;
};

}  // namespace

Campaign compareRandomPrograms(std::uint64_t seed, std::uint64_t count) {
  Campaign campaign;
  for (; campaign.programs < count; seed++) {
    const Script script = randomScript(seed);
    const bool hasFaults =
        script.faults.losses + script.faults.duplications + script.faults.crashes != 0;
    const std::optional<Simulation> simulation = simulate(script, /*isLoose=*/false);
    if (!simulation) {
      campaign.tooLarge++;
      continue;
    }
    try {
      const std::size_t reduced = Comparison(script, *simulation, seed).run();
      campaign.reduced += reduced < simulation->executions.size() ? 1 : 0;
      const std::optional<Simulation> loose = hasFaults ? simulate(script, true) : std::nullopt;
      if (loose && loose->failures != simulation->failures) {
        throw std::logic_error("faults at other moments give other failures");
      }
    } catch (const std::logic_error& error) {
      campaign.disagreement = fmt::format("seed {}: {}\n{}", seed, error.what(), toText(script));
      break;
    }
    campaign.programs++;
    campaign.executions += simulation->executions.size();
    campaign.withFaults += hasFaults ? 1 : 0;
    campaign.withMonitor += script.watch ? 1 : 0;
    campaign.withSymmetry += script.symmetric != 0 ? 1 : 0;
  }
  return campaign;
}

std::string checkCounts(const detail::Builder& build, Expected expected) {
  Random random(expected.full);
  const std::size_t processes = build().members.size();
  std::vector<int> reversed(processes);
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  for (const std::vector<int>& order : {{}, reversed, shuffled(processes, random)}) {
    for (const unsigned threads : {1, 2}) {
      KeyCounter counter;
      const Summary found = detail::explore(
          build, {.priorities = order, .stop_on_error = false, .threads = threads}, {&counter});
      if (found.exhaustive && found.full == expected.full && found.blocked == expected.blocked &&
          found.errors == expected.errors &&
          counter.keys.size() == found.full + found.blocked + found.errors) {
        continue;
      }
      return fmt::format("order [{}], {} threads: {} full, {} blocked, {} errors, {} distinct",
                         fmt::join(order, " "), threads, found.full, found.blocked, found.errors,
                         counter.keys.size());
    }
  }
  return {};
}

std::string checkCounts(const Script& script, Expected expected) {
  return checkCounts([&] { return toSystem(script).blueprint(); }, expected);
}

}  // namespace heddle::protocol::testing
