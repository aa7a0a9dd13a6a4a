// A small concurrent program, in a form that can be enumerated, searched and printed as C.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace heddle::oracle {

enum class Model : std::uint8_t { Rc11, Ra, Tso, Sc };
constexpr std::array<Model, 4> kModels = {Model::Rc11, Model::Ra, Model::Tso, Model::Sc};
[[nodiscard]] const char* nameOf(Model model);

enum class Mode : std::uint8_t { Plain, Relaxed, Acquire, Release, AcqRel, SeqCst };
[[nodiscard]] const char* nameOf(Mode mode);

enum class Op : std::uint8_t {
  Load,
  Store,
  Exchange,
  Add,
  Cas,      // yields kSwapped, or else the value read
  WeakCas,  // may fail although the value matches
  Await,    // a load that waits until `test` holds
  Spin,     // the same, written as a loop
  Claim,    // waits until `test` holds, and exchanges
  Lock,
  TryLock,  // yields as Cas does
  Unlock,
  Take,  // a semaphore's wait
  Post,
  PostBelow,  // a post that waits until the count is below `test.constant`
  Fence,
  Choice,  // yields each number below `value`
  Spawn,   // of thread `value`
  Join,
  End,
  // These four apply `test` to the result of instruction `input`, and are not events.
  If,  // guards the next `value` instructions
  Assume,
  Assert,
  Retry,  // an Assume that closes a loop of Lock, Load and Unlock
};

constexpr bool isOneOf(Op op, std::initializer_list<Op> ops) {
  return std::ranges::find(ops, op) != ops.end();
}
constexpr bool isEvent(Op op) { return !isOneOf(op, {Op::If, Op::Assume, Op::Assert, Op::Retry}); }
// An atomic access that never waits.
constexpr bool isSimpleAccess(Op op) {
  return isOneOf(op, {Op::Load, Op::Store, Op::Exchange, Op::Add, Op::Cas, Op::WeakCas});
}
constexpr bool isWaitingAccess(Op op) { return isOneOf(op, {Op::Await, Op::Spin, Op::Claim}); }
constexpr bool isAtomicAccess(Op op) { return isSimpleAccess(op) || isWaitingAccess(op); }
constexpr bool isLibraryCall(Op op) {
  return isOneOf(op, {Op::Lock, Op::TryLock, Op::Unlock, Op::Take, Op::Post, Op::PostBelow});
}
constexpr bool isAccess(Op op) { return isAtomicAccess(op) || isLibraryCall(op); }

constexpr int kSwapped = 100;
constexpr int kNone = -1;

struct Predicate {
  bool equal = true;
  int constant = 0;
  [[nodiscard]] bool holds(int value) const { return (value == constant) == equal; }
};

struct Instruction {
  Op op = Op::End;
  int location = kNone;
  Mode mode = Mode::Relaxed;
  Mode failure = Mode::Relaxed;
  int value = 0;
  int input = kNone;  // an earlier instruction, whose result a Store adds to `value`
  Predicate test;     // a Cas expects its constant
  // Asks for another spelling in C: a retry loop for Add, a test-and-set loop for Claim.
  bool asLoop = false;
};

struct Variable {
  enum class Type : std::uint8_t { Atomic, Data, Mixed, Mutex, Semaphore };
  Type type = Type::Atomic;
  int initial = 0;
};

using Code = std::vector<Instruction>;  // closed by End

struct Sample {
  std::vector<Variable> variables;
  std::vector<Code> threads;
  int roots = 0;               // the others are spawned
  std::vector<int> symmetric;  // if any thread is a copy of an earlier one: for each, that or kNone

  [[nodiscard]] int symmetricTo(int thread) const {
    return symmetric.empty() ? kNone : symmetric[thread];
  }
  [[nodiscard]] int originalOf(int thread) const {
    return symmetricTo(thread) == kNone ? thread : originalOf(symmetricTo(thread));
  }
};

// An instruction runs at most once, so its place also names its event.
struct Site {
  int thread = kNone;  // of an initial write
  int index = 0;
  friend auto operator<=>(const Site&, const Site&) = default;
};

constexpr int kMaxInstructions = 32;

// A thread's place in its code, and its results so far.
class Cursor {
 public:
  explicit Cursor(const Code& code) : code_(&code) {}

  [[nodiscard]] int index() const { return index_; }
  // An event, or a test that has failed.
  [[nodiscard]] const Instruction& next() const { return (*code_)[index_]; }
  [[nodiscard]] bool hasFailed() const { return !isEvent(next().op) && next().op != Op::If; }
  [[nodiscard]] int operand() const {
    return next().value + (next().input == kNone ? 0 : results_[next().input]);
  }
  void advance(int result);

 private:
  const Code* code_;
  int index_ = 0;
  std::array<int, kMaxInstructions> results_{};
};

[[nodiscard]] bool mayWrite(Op op);
[[nodiscard]] bool mayRead(Op op);
[[nodiscard]] std::string describe(const Sample& sample);

}  // namespace heddle::oracle
