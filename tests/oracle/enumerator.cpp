// Every model here forbids cycles in program order plus reads-from, so each execution can be built
// an event at a time. To build it only once, the lowest thread that can move always does. The one
// alternative is for its read to pass over all present writes and wait for a later one.
#include "enumerator.hpp"

#include <algorithm>
#include <stdexcept>

#include "axioms.hpp"

namespace heddle::oracle {
namespace {

bool waits(Op op) {
  return op == Op::Await || op == Op::Spin || op == Op::Claim || op == Op::Lock || op == Op::Take ||
         op == Op::PostBelow;
}

bool canPass(const Instruction& instruction, int value) {
  switch (instruction.op) {
    case Op::Lock:
      return value == 0;
    case Op::Take:
      return value > 0;
    case Op::PostBelow:
      return value < instruction.test.constant;
    default:
      return !waits(instruction.op) || instruction.test.holds(value);
  }
}

class Enumerator {
 public:
  Enumerator(const Sample& sample, Model model, bool plainIsEvent)
      : sample_(sample), model_(model), plainIsEvent_(plainIsEvent) {
    for (int location = 0; location < std::ssize(sample.variables); location++) {
      graph_.nodes.push_back(
          {.location = location, .writes = true, .value = sample.variables[location].initial});
      graph_.written.push_back({location});
    }
    for (const Code& code : sample.threads) {
      threads_.push_back({.cursor = Cursor(code), .live = std::ssize(threads_) < sample.roots});
    }
  }

  Outcomes run() {
    extend();
    return std::move(outcomes_);
  }

 private:
  struct Thread {
    Cursor cursor;
    bool live = false;
    bool ended = false;
    int passedOver = 0;  // its next read takes none of the nodes before this one
  };

  void extend() {
    for (int thread = 0; thread < std::ssize(threads_); thread++) {
      if (canMove(threads_[thread])) return move(thread);
    }
    judge();
  }

  [[nodiscard]] bool canMove(const Thread& thread) const {
    if (!thread.live || thread.cursor.hasFailed()) return false;
    const Instruction& instruction = thread.cursor.next();
    if (instruction.op == Op::Join) return threads_[instruction.value].ended;
    return !mayRead(instruction.op) ||
           std::ranges::max(graph_.written[instruction.location]) >= thread.passedOver;
  }

  void move(int thread) {
    const Cursor cursor = threads_[thread].cursor;
    const Instruction& instruction = cursor.next();
    Node node{.site = {thread, cursor.index()},
              .op = instruction.op,
              .mode = instruction.mode,
              .location = instruction.location,
              .value = cursor.operand()};
    if (mayRead(instruction.op)) {
      read(node, instruction);
    } else if (mayWrite(instruction.op)) {
      node.writes = true;
      const std::size_t count = graph_.written[node.location].size();
      for (std::size_t position = 1; position <= count; position++) write(node, position, 0);
    } else if (instruction.op == Op::Choice) {
      for (node.value = 0; node.value < instruction.value; node.value++) add(node, node.value);
    } else {
      add(node, 0);
    }
  }

  void read(Node node, const Instruction& instruction) {
    Thread& thread = threads_[node.site.thread];
    const int passedOver = thread.passedOver;
    for (std::size_t position = 0; position < graph_.written[node.location].size(); position++) {
      node.source = graph_.written[node.location][position];
      if (node.source >= passedOver) readAt(node, instruction, position);
    }
    if (waits(node.op) || mayBeWrittenByOthers(node)) {
      thread.passedOver = static_cast<int>(graph_.nodes.size());
      extend();
      thread.passedOver = passedOver;
    }
  }

  void readAt(Node node, const Instruction& instruction, std::size_t position) {
    const int old = graph_.nodes[node.source].value;
    if (!canPass(instruction, old)) return;
    if (!mayWrite(node.op)) return add(node, old);
    int result = old;
    if (node.op == Op::Cas || node.op == Op::WeakCas || node.op == Op::TryLock) {
      const bool matches = old == instruction.test.constant;
      if (!matches || node.op == Op::WeakCas) {
        Node failed = node;
        failed.mode = instruction.failure;
        add(failed, old);
      }
      if (!matches) return;
      result = kSwapped;
    } else if (node.op == Op::Add || node.op == Op::Post || node.op == Op::PostBelow) {
      node.value += old;
    } else if (node.op == Op::Take) {
      node.value = old - 1;
    }
    node.writes = true;
    write(node, position + 1, result);
  }

  [[nodiscard]] bool mayBeWrittenByOthers(const Node& read) const {
    for (int thread = 0; thread < std::ssize(threads_); thread++) {
      if (thread == read.site.thread) continue;
      const Code& code = sample_.threads[thread];
      for (int index = threads_[thread].cursor.index(); index < std::ssize(code); index++) {
        if (code[index].location == read.location && mayWrite(code[index].op)) return true;
      }
    }
    return false;
  }

  void write(const Node& node, std::size_t position, int result) {
    std::vector<int>& writes = graph_.written[node.location];
    const auto offset = static_cast<std::ptrdiff_t>(position);
    writes.insert(writes.begin() + offset, static_cast<int>(graph_.nodes.size()));
    add(node, result);
    writes.erase(writes.begin() + offset);
  }

  void add(const Node& node, int result) {
    if (graph_.nodes.size() == kMaxEvents)
      throw std::length_error("the sample has too many events");
    graph_.nodes.push_back(node);
    if (node.location == kNone || Axioms(graph_, model_).isCoherentPerLocation()) {
      Thread& thread = threads_[node.site.thread];
      const Thread before = thread;
      thread.passedOver = 0;
      thread.ended = node.op == Op::End;
      thread.live = !thread.ended;
      if (thread.live) thread.cursor.advance(result);
      if (node.op == Op::Spawn) threads_[node.value].live = true;
      extend();
      if (node.op == Op::Spawn) threads_[node.value].live = false;
      thread = before;
    }
    graph_.nodes.pop_back();
  }

  // Whether the thread would stay where it is even if it saw the last write.
  [[nodiscard]] bool isStuck(int thread) const {
    const Instruction& instruction = threads_[thread].cursor.next();
    if (instruction.op == Op::Join) return true;
    if (instruction.op == Op::Retry) {
      const auto load =
          std::ranges::find(graph_.nodes, Site{thread, instruction.input}, &Node::site);
      return load->source == graph_.written[load->location].back();
    }
    return waits(instruction.op) &&
           !canPass(instruction, graph_.nodes[graph_.written[instruction.location].back()].value);
  }

  // Races and failed assertions count even in a graph that some thread never finishes.
  void judge() {
    const Axioms axioms(graph_, model_);
    if (!axioms.isConsistent(plainIsEvent_)) return;
    for (const Race& race : axioms.races()) outcomes_.races.insert(race);
    int unfinished = 0;
    int stuck = 0;
    for (int thread = 0; thread < std::ssize(threads_); thread++) {
      if (!threads_[thread].live) continue;
      const Cursor& cursor = threads_[thread].cursor;
      if (cursor.next().op == Op::Assert)
        outcomes_.failedAssertions.insert({thread, cursor.index()});
      unfinished++;
      stuck += isStuck(thread) ? 1 : 0;
    }
    if (unfinished == stuck) (stuck == 0 ? outcomes_.complete : outcomes_.stuck).insert(key());
    if (unfinished == 0 && !plainIsEvent_) outcomes_.readings.insert(readings());
  }

  [[nodiscard]] Readings readings() const {
    Readings seen;
    for (const Node& node : graph_.nodes) {
      if (node.source != kNone && givesReading(sample_, node.site)) {
        seen[node.site] = graph_.nodes[node.source].value;
      }
    }
    return seen;
  }

  [[nodiscard]] std::string key() const {
    std::vector<EventOutcome> entries;
    for (int index = 0; index < std::ssize(graph_.nodes); index++) {
      const Node& node = graph_.nodes[index];
      if (node.op == Op::Choice) entries.push_back({.site = node.site, .position = node.value});
      if (node.location == kNone || node.site.thread == kNone) continue;
      if (node.mode == Mode::Plain && !plainIsEvent_) continue;
      EventOutcome& entry = entries.emplace_back(EventOutcome{.site = node.site});
      if (node.source != kNone) entry.source = graph_.nodes[node.source].site;
      if (node.writes) {
        const std::vector<int>& writes = graph_.written[node.location];
        entry.position = static_cast<int>(std::ranges::find(writes, index) - writes.begin());
      }
    }
    return keyOf(std::move(entries));
  }

  const Sample& sample_;
  Model model_;
  bool plainIsEvent_;
  Candidate graph_;
  std::vector<Thread> threads_;
  Outcomes outcomes_;
};

}  // namespace

Outcomes enumerate(const Sample& sample, Model model, bool plainIsEvent) {
  return Enumerator(sample, model, plainIsEvent).run();
}

}  // namespace heddle::oracle
