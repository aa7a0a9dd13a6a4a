// What a thread can do from one of its resting places, with the steps that others cannot see merged
// in.
//
// This is Lipton's reduction (CACM 1975). A move has at most one access that conflicts with another
// thread's code. Its other steps commute with whatever other threads do, also in their effect on
// the monitor, so any run can be reordered into whole moves with the same faults. It would break if
// flow.hpp missed a conflict, or if a thread's private loop never ended its move.
#pragma once

#include "tpl/flow.hpp"
#include "tpl/question.hpp"
#include "tpl/states/labels.hpp"

namespace heddle::tpl {

// The steps from one resting place of a thread to the next.
struct Move {
  Label label = Label::Empty;
  std::uint32_t local = kNone;  // afterwards. kNone if the last step is blocked or has a fault
  std::uint32_t memory = 0;
  Touches touches;  // of that one access
  bool closesLoop = false;
  bool hasFault = false;
  bool isSilent = true;  // no monitor would notice it
};

// Numbers the threads' local states and the contents of memory, both without their dead values.
class Moves {
 public:
  struct Local {
    std::uint32_t thread = 0;
    std::uint32_t instruction = 0;
    std::uint32_t choices = 0;
    std::uint32_t location = kNone;  // of an access
    Touches touches;                 // nothing if no other thread conflicts with it
    Touches future;
  };

  Moves(const Source& source, const Flow& flow, Question question, Labels& labels, Limits& limits);

  [[nodiscard]] std::uint32_t threadCount() const { return source_.threads.size(); }
  [[nodiscard]] const Local& operator[](std::uint32_t local) const { return summaries_[local]; }

  [[nodiscard]] std::span<const std::uint8_t> contentsOf(std::uint32_t memory) const {
    return {memories_[memory], memoryRow_.size()};
  }

  // The steps that lead to the thread's first resting place.
  [[nodiscard]] Move start(std::uint32_t thread);
  // Adds the moves from a local state, except silent ones that change nothing.
  void list(std::uint32_t local, std::uint32_t memory, std::vector<Move>& moves);

  // The same state with 0 in each register that may hold what was read from memory, and the
  // locations that those registers' live values may derive from.
  [[nodiscard]] std::pair<std::uint32_t, Mask> withoutLoadedValues(std::uint32_t local);

 private:
  // One instruction, and the local ones that follow it.
  struct Hop {
    Label label = Label::Empty;
    std::uint32_t local = kNone;
    std::uint8_t cell = 0;  // afterwards
    bool closesLoop = false;
    bool hasFault = false;
    bool isSilent = true;
  };

  [[nodiscard]] Hop hopFrom(const Move& move, std::uint32_t choice);
  void take(Move& move, const Hop& hop);
  bool run(Hop& hop, std::uint32_t thread, ThreadState& state, std::uint32_t choice);
  void settle(Hop& hop, std::uint32_t thread, ThreadState& state);
  [[nodiscard]] bool isShared(std::uint32_t thread, const Operation& access) const;
  [[nodiscard]] std::uint32_t intern(std::uint32_t thread, const ThreadState& state);
  [[nodiscard]] ThreadState stateOf(std::uint32_t local) const;

  const Source& source_;
  const Flow& flow_;
  Question question_;
  Labels& labels_;
  std::vector<std::uint8_t> localRow_;
  std::vector<std::uint8_t> memoryRow_;
  RowTable locals_;
  RowTable memories_;  // the first is the initial one
  Pile<Local> summaries_;
  Memo<Hop> hops_;  // by local state, and by choice or value found
};

}  // namespace heddle::tpl
