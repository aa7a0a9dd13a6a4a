#include "simulator.hpp"

#include <fmt/format.h>

#include <unordered_set>

namespace heddle::protocol::testing {
namespace {

constexpr std::size_t kMostStates = 20'000;
constexpr std::size_t kMostProcesses = 6;

using Clock = std::array<int, kMostProcesses>;

struct Letter {
  int from;
  int index;
  int to;
  int value;
  Delivery delivery;
  Clock clock;
  bool isCopy;
};

struct Runner {
  std::vector<const Op*> todo;  // the next is the last
  int last = -1;
  int sender = -1;
  Clock clock{};
  std::string results;
  std::optional<Letter> copy;  // a duplicate that is still to be sent
};

struct State {
  std::vector<Runner> runners;
  Trace trace;
  std::vector<Letter> network;  // in the order of sending
  std::array<unsigned, 4> faults{};
  int watch = 0;
  int watchedSender = -1;
  bool hasError = false;
  bool isViolated = false;
};

void push(Runner& runner, const std::vector<Op>& ops) {
  for (std::size_t index = ops.size(); index-- > 0;) runner.todo.push_back(&ops[index]);
}

class Simulator {
 public:
  Simulator(const Script& script, bool isLoose) : script_(script), isLoose_(isLoose) {}

  std::optional<Simulation> run() {
    State state{.trace = Trace(script_.actors.size())};
    for (const Actor& actor : script_.actors) push(state.runners.emplace_back(), actor.ops);
    visit(std::move(state));
    return seen_.size() > kMostStates ? std::nullopt : std::optional(std::move(result_));
  }

 private:
  static std::string keyOf(const State& state) {
    std::string key;
    const auto add = [&](auto... numbers) { ((key += static_cast<char>(numbers)), ...); };
    for (int process = 0; process < std::ssize(state.trace); process++) {
      for (const Token& token : state.trace[process]) add(token.kind, token.process, token.number);
      add('|');
      for (const Letter& letter : state.network) {
        if (letter.to == process && letter.delivery == Delivery::mbox)
          add(letter.from, letter.index);
      }
      add('/');
    }
    add(state.watch, state.watchedSender, state.isViolated);
    return key;
  }

  // Does all that nobody else can see.
  void settle(State& state, int process) {
    Runner& runner = state.runners[process];
    while (!runner.todo.empty() && !runner.copy) {
      const Op& op = *runner.todo.back();
      const bool isIdle = op.kind == Op::Kind::Reply && runner.sender < 0;
      if (op.kind != Op::Kind::If && op.kind != Op::Kind::Forbid && !isIdle) return;
      runner.todo.pop_back();
      if (op.kind == Op::Kind::If) push(runner, runner.last == op.value ? op.then : op.otherwise);
      if (op.kind == Op::Kind::Forbid && runner.last == op.value) {
        state.trace[process].push_back({'e'});
        state.hasError = true;
        result_.failures.insert(fmt::format("{} fails after {}", process, runner.results));
        runner.todo.clear();
      }
    }
  }

  void visit(State state) {
    const int processes = static_cast<int>(state.runners.size());
    for (int process = 0; process < processes; process++) settle(state, process);
    if (seen_.size() > kMostStates || !seen_.insert(keyOf(state)).second) return;
    bool canMove = false;
    bool isStuck = false;
    for (int process = 0; process < processes; process++) {
      if (state.runners[process].copy) {
        canMove = true;
        sendCopy(state, process);
        continue;
      }
      if (state.runners[process].todo.empty()) continue;
      const Op& op = *state.runners[process].todo.back();
      const bool moves = step(state, process, op);
      canMove = canMove || moves;
      isStuck = isStuck || (!moves && !op.serves && !script_.actors[process].isServer);
      if (isLoose_ && script_.actors[process].mayStop && hasRoom(state, Fault::crash)) {
        State next = withFault(state, process, Fault::crash);
        next.runners[process].todo.clear();
        next.trace[process].push_back({'x'});
        visit(std::move(next));
      }
    }
    if (!canMove) end(state, isStuck);
  }

  void end(const State& state, bool isStuck) {
    const bool endsBadly =
        script_.watch && !isStuck && state.watch == script_.watch->forbiddenAtEnd;
    const ExecutionKind outcome = state.hasError || state.isViolated || endsBadly
                                      ? ExecutionKind::error
                                  : isStuck ? ExecutionKind::blocked
                                            : ExecutionKind::full;
    ExecutionKind& known = result_.executions[state.trace];
    known = std::max(known, outcome);
    if (state.isViolated) result_.failures.insert("the monitor");
    if (outcome != ExecutionKind::full) result_.failures.insert("anything");
  }

  [[nodiscard]] bool hasRoom(const State& state, Fault fault) const {
    const Faults& most = script_.faults;
    const std::array budgets = {0U, most.losses, most.duplications, most.crashes};
    const auto kind = static_cast<std::size_t>(fault);
    return state.faults[kind] < budgets[kind] &&
           state.faults[1] + state.faults[2] + state.faults[3] < most.total;
  }

  static State withFault(State state, int process, Fault fault) {
    state.faults[static_cast<std::size_t>(fault)]++;
    state.trace[process].push_back({'f', -1, static_cast<int>(fault)});
    return state;
  }

  void finish(State state, int process, int result) {
    Runner& runner = state.runners[process];
    runner.todo.pop_back();
    runner.last = result;
    runner.results += fmt::format("{} ", result);
    visit(std::move(state));
  }

  bool step(const State& state, int process, const Op& op) {
    if (op.kind == Op::Kind::Receive) return receive(state, process, op);
    if (op.kind == Op::Kind::Choose) {
      for (int choice = 0; choice < op.value; choice++) {
        State next = state;
        next.trace[process].push_back({'n', -1, choice});
        finish(std::move(next), process, choice);
      }
    } else if (op.kind == Op::Kind::CrashPoint) {
      finish(withFault(state, process, Fault::none), process, 0);
      if (hasRoom(state, Fault::crash)) finish(withFault(state, process, Fault::crash), process, 1);
    } else {
      bool hasFate = false;
      for (const Fault fault : {Fault::loss, Fault::duplication, Fault::crash}) {
        if (fault == Fault::crash ? !script_.actors[process].mayStop : op.isReliable) continue;
        hasFate = hasFate || hasRoom({}, fault);
        if (hasRoom(state, fault)) send(withFault(state, process, fault), process, op, fault);
      }
      send(hasFate ? withFault(state, process, Fault::none) : state, process, op, Fault::none);
    }
    return true;
  }

  void send(State state, int process, const Op& op, Fault fault) {
    Runner& runner = state.runners[process];
    if (fault == Fault::crash) {
      runner.todo.clear();
      return visit(std::move(state));
    }
    runner.todo.pop_back();
    const int to = op.kind == Op::Kind::Reply ? runner.sender : op.to;
    runner.clock[process]++;
    const int index = static_cast<int>(state.trace[process].size());
    state.trace[process].push_back({'s', to});
    if (fault != Fault::loss) {
      state.network.push_back({process, index, to, op.value, op.delivery, runner.clock, false});
    }
    if (script_.watch && (script_.watch->values >> op.value & 1) != 0) {
      state.watch = Watch::next(state.watch, op.value, state.watchedSender == process);
      state.watchedSender = process;
      state.isViolated = state.isViolated || state.watch == script_.watch->forbidden;
    }
    if (fault == Fault::duplication) {
      runner.copy = state.network.back();
      runner.copy->index++;
      runner.copy->isCopy = true;
    }
    visit(std::move(state));
  }

  // Other sends may enter the network between a message and its duplicate.
  void sendCopy(State state, int process) {
    Runner& runner = state.runners[process];
    runner.copy->clock[process] = ++runner.clock[process];
    state.trace[process].push_back({'s', runner.copy->to});
    state.network.push_back(*std::exchange(runner.copy, std::nullopt));
    visit(std::move(state));
  }

  // Whether `ahead`, which was sent earlier and which the receive accepts, must arrive first.
  [[nodiscard]] bool holdsUp(const Letter& ahead, const Letter& letter) const {
    if (!isLoose_ && letter.isCopy && ahead.from == letter.from &&
        ahead.index + 1 == letter.index) {
      return true;
    }
    if (ahead.delivery != letter.delivery) return false;
    switch (letter.delivery) {
      case Delivery::asyn:
        return false;
      case Delivery::p2p:
        return ahead.from == letter.from;
      case Delivery::cd:
        return ahead.clock[ahead.from] <= letter.clock[ahead.from];
      case Delivery::mbox:
        break;
    }
    return true;
  }

  bool receive(const State& state, int process, const Op& op) {
    std::vector<Letter> accepted;
    for (std::size_t place = 0; place < state.network.size(); place++) {
      const Letter& letter = state.network[place];
      if (letter.to != process || (op.accepted >> letter.value & 1) == 0) continue;
      const bool mustWait = std::ranges::any_of(
          accepted, [&](const Letter& ahead) { return holdsUp(ahead, letter); });
      accepted.push_back(letter);
      if (mustWait) continue;
      State next = state;
      next.network.erase(next.network.begin() + static_cast<std::ptrdiff_t>(place));
      Runner& runner = next.runners[process];
      for (std::size_t lane = 0; lane < kMostProcesses; lane++) {
        runner.clock[lane] = std::max(runner.clock[lane], letter.clock[lane]);
      }
      runner.sender = letter.from;
      next.trace[process].push_back({'r', letter.from, letter.index});
      finish(std::move(next), process, letter.value);
    }
    if (op.mayTimeOut) {
      State next = state;
      next.trace[process].push_back({'t'});
      finish(std::move(next), process, -1);
    }
    return op.mayTimeOut || !accepted.empty();
  }

  const Script& script_;
  bool isLoose_;
  std::unordered_set<std::string> seen_;
  Simulation result_;
};

}  // namespace

std::optional<Simulation> simulate(const Script& script, bool isLoose) {
  return Simulator(script, isLoose).run();
}

Trace traceOf(const ExecutionGraph& graph) {
  Trace trace;
  for (const std::vector<GraphEvent>& events : graph.processes) {
    std::vector<Token>& tokens = trace.emplace_back();
    for (const GraphEvent& event : events) {
      const std::array forms = {
          Token{'s', event.to},
          event.source ? Token{'r', event.source->process, event.source->index} : Token{'t'},
          Token{'n', -1, static_cast<int>(event.chosen.value_or(0))},
          Token{'f', -1, static_cast<int>(event.fault)}, Token{'e'}};
      tokens.push_back(forms.at(static_cast<std::size_t>(event.kind)));
    }
  }
  return trace;
}

}  // namespace heddle::protocol::testing
