#include "engine_run.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <random>
#include <stdexcept>

#include "models/coherence_cycle.hpp"

namespace heddle::oracle {
namespace {

constexpr std::array kOrders = {Order::Plain,   Order::Relaxed, Order::Acquire,
                                Order::Release, Order::AcqRel,  Order::SeqCst};

Order orderOf(Mode mode) { return kOrders[static_cast<std::size_t>(mode)]; }

Site siteOf(const Event& event) {
  const auto site = static_cast<int>(event.action.site);
  return {site / kMaxInstructions, site % kMaxInstructions};
}

void setGuard(Action& action, Test test, int constant) {
  action.guard = test;
  action.awaited = static_cast<std::uint64_t>(constant);
}

class SampleProgram final : public Program {
 public:
  SampleProgram(const Sample& sample, const Driving& driving) : sample_(sample), driving_(driving) {
    // Spawned threads get sparse ids, so that views have to widen in the middle of a search.
    ids_.resize(sample.threads.size() + (driving.numbering % 2 == 0 ? 0 : 6));
    std::iota(ids_.begin(), ids_.end(), 0);
    if (driving.numbering == 0) return;
    std::mt19937_64 random(driving.numbering);
    for (std::size_t last = 1; last < ids_.size(); last++) {
      const std::size_t first = last < roots() ? 0 : roots();
      std::swap(ids_[last], ids_[first + random() % (last - first + 1)]);
    }
  }

  [[nodiscard]] std::uint32_t roots() const override { return sample_.roots; }

  RunEnd run(Execution& execution) override {
    execution_ = &execution;
    threads_.clear();
    for (const Code& code : sample_.threads) threads_.push_back({.cursor = Cursor(code)});
    for (std::uint32_t index = 0; index < sample_.variables.size(); index++) {
      execution.declare(LocationId{index}, static_cast<Value>(sample_.variables[index].initial));
    }
    for (ThreadId id = execution.nextThread(); id != kNoThread; id = execution.nextThread()) {
      const auto thread = static_cast<int>(std::ranges::find(ids_, indexOf(id)) - ids_.begin());
      while (step(thread) && !driving_.yields) {
      }
    }
    if (execution.divergent() != kNoThread) throw Divergence();
    if (const std::string fault = graph().audit(); !fault.empty()) {
      throw std::logic_error("the audit of a graph: " + fault);
    }
    noteRaces();
    if (graph().hasSymmetry() && hasCoherenceCycle(graph())) outcomes_.hasCoherenceCycle = true;
    return execution.isAbandoned() ? RunEnd::Discarded : judge();
  }

  Outcomes takeOutcomes() { return std::move(outcomes_); }

 private:
  struct Thread {
    Cursor cursor;
    std::optional<int> seen;  // by a load that was retracted
  };

  [[nodiscard]] ThreadId idOf(int thread) const { return static_cast<ThreadId>(ids_[thread]); }

  [[nodiscard]] Action actionOf(int thread) const {
    const Cursor& cursor = threads_[thread].cursor;
    const Instruction& instruction = cursor.next();
    Action action{.operand = static_cast<Value>(cursor.operand()),
                  .site = static_cast<std::uint64_t>(thread * kMaxInstructions + cursor.index()),
                  .order = orderOf(instruction.mode),
                  .failure = orderOf(instruction.failure)};
    if (instruction.location != kNone)
      action.location = static_cast<LocationId>(instruction.location);
    const Predicate& test = instruction.test;
    switch (instruction.op) {
      case Op::Store:
      case Op::Unlock:
        action.kind = Kind::Store;
        break;
      case Op::Exchange:
        action.update = Update::Exchange;
        break;
      case Op::Add:
      case Op::Post:
        action.update = Update::Add;
        break;
      case Op::Cas:
      case Op::WeakCas:
      case Op::TryLock:
        action.update = Update::Exchange;
        action.condition = Test::Equal;
        action.expected = static_cast<Value>(test.constant);
        action.weak = instruction.op == Op::WeakCas;
        break;
      case Op::Claim:
        action.update = Update::Exchange;
        [[fallthrough]];
      case Op::Await:
        setGuard(action, test.equal ? Test::Equal : Test::NotEqual, test.constant);
        break;
      case Op::Spin:
        if (const auto seen = threads_[thread].seen) setGuard(action, Test::NotEqual, *seen);
        break;
      case Op::Lock:
        action.update = Update::Exchange;
        setGuard(action, Test::Equal, 0);
        action.chained = driving_.chains;
        break;
      case Op::Take:
        action.update = Update::Subtract;
        setGuard(action, Test::NotEqual, 0);
        action.chained = driving_.chains;
        break;
      case Op::PostBelow:
        action.update = Update::Add;
        setGuard(action, Test::Below, test.constant);
        action.chained = driving_.chains;
        break;
      case Op::Fence:
        action.kind = Kind::Fence;
        break;
      case Op::Choice:
        action.kind = Kind::Choice;
        break;
      case Op::Spawn:
      case Op::Join:
        action.kind = instruction.op == Op::Spawn ? Kind::Spawn : Kind::Join;
        action.operand = ids_[instruction.value];
        if (const int predecessor = sample_.symmetricTo(instruction.value);
            predecessor != kNone && instruction.op == Op::Spawn) {
          action.expected = ids_[predecessor] + 1;
        }
        break;
      case Op::End:
        action.kind = Kind::End;
        break;
      default:
        break;
    }
    return action;
  }

  // Returns whether the thread can go on.
  bool step(int thread) {
    Thread& record = threads_[thread];
    const Instruction& instruction = record.cursor.next();
    const Event* event = execution_->perform(idOf(thread), actionOf(thread));
    if (event == nullptr || instruction.op == Op::End) return false;
    int result = static_cast<int>(event->reads() ? graph().valueRead(*event) : event->value);
    if (event->action.condition != Test::Always && event->writes) result = kSwapped;

    if (instruction.op == Op::Spin && !instruction.test.holds(result)) {
      if (!driving_.retracts || !execution_->retract(idOf(thread))) return stop(*event);
      record.seen = result;
      return true;
    }
    record.seen.reset();
    record.cursor.advance(result);
    if (!record.cursor.hasFailed()) return true;
    if (record.cursor.next().op != Op::Assert) return stop(*event);
    outcomes_.failedAssertions.insert({thread, record.cursor.index()});
    execution_->stop(idOf(thread));
    return false;
  }

  bool stop(const Event& last) {
    execution_->stop(last.thread);
    if (driving_.prunes && !last.writes && !last.maximal) execution_->abandon();
    return false;
  }

  void noteRaces() {
    for (const Event& later : graph().events()) {
      if (!later.accesses()) continue;
      const ConstView ordered = graph().happensBefore(graph().stampOf(later));
      for (const Event* earlier = graph().events().begin(); earlier != &later; earlier++) {
        if (earlier->action.location == later.action.location &&
            (earlier->writes || later.writes) &&
            (earlier->order == Order::Plain || later.order == Order::Plain) &&
            !views::holds(ordered, *earlier)) {
          outcomes_.races.insert(std::minmax(siteOf(*earlier), siteOf(later)));
        }
      }
    }
  }

  RunEnd judge() {
    using State = Execution::State;
    bool isStuck = false;
    std::vector<const Event*> waiting;
    for (int thread = 0; thread < std::ssize(threads_); thread++) {
      const State state =
          ids_[thread] < graph().width() ? execution_->stateOf(idOf(thread)) : State::Absent;
      if (state == State::Ended) continue;
      isStuck = true;
      if (state == State::Following)
        throw std::logic_error("a thread waits for its predecessor for ever");
      if (state == State::Joining || state == State::Absent) continue;
      if (threads_[thread].cursor.hasFailed()) return RunEnd::Discarded;
      const Event& read = graph()[graph().latest(idOf(thread))];
      if (read.source != graph().lastWrite(read.action.location)) return RunEnd::Discarded;
      waiting.push_back(&read);
    }

    std::vector<EventOutcome> entries;
    for (const Event& event : graph().events()) {
      if (event.action.kind == Kind::Choice) {
        entries.push_back({.site = siteOf(event), .position = static_cast<int>(event.value)});
      } else if (event.accesses() && std::ranges::count(waiting, &event) == 0) {
        entries.push_back(
            {.site = siteOf(event),
             .source = event.source == kInitial ? Site{} : siteOf(graph()[event.source]),
             .position = static_cast<int>(event.position)});
      }
    }
    (isStuck ? outcomes_.stuck : outcomes_.complete).insert(keyOf(std::move(entries)));
    return RunEnd::Complete;
  }

  [[nodiscard]] const Graph& graph() const { return execution_->graph(); }

  const Sample& sample_;
  Driving driving_;
  std::vector<std::uint32_t> ids_;
  Execution* execution_ = nullptr;
  std::vector<Thread> threads_;
  Outcomes outcomes_;
};

}  // namespace

Driving drivingFor(std::uint64_t seed) {
  std::mt19937_64 random(~seed);
  return {.numbering = random(),
          .retracts = random() % 4 != 0,
          .prunes = random() % 4 != 0,
          .chains = random() % 4 != 0,
          .yields = random() % 2 != 0,
          .defers = random() % 2 != 0};
}

Outcomes search(const Sample& sample, Model model, const Driving& driving) {
  return observe(sample, driving, [&](Program& program) {
    Search(program, {.model = parseMemoryModel(nameOf(model)).value(),
                     .mostRevisitsAtOnce = driving.defers ? 0U : 64U})
        .run();
  });
}

Outcomes observe(const Sample& sample, const Driving& driving,
                 const std::function<void(Program&)>& use) {
  SampleProgram program(sample, driving);
  use(program);
  return program.takeOutcomes();
}

}  // namespace heddle::oracle
