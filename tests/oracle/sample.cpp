#include "sample.hpp"

#include <fmt/core.h>

namespace heddle::oracle {
namespace {

constexpr std::array kModelNames = {"rc11", "ra", "tso", "sc"};
constexpr std::array kModeNames = {"plain", "relaxed", "acquire", "release", "acq_rel", "seq_cst"};
constexpr std::array kTypeNames = {"atomic", "data", "mixed", "mutex", "semaphore"};
constexpr std::array kOpNames = {"load",  "store", "exchange",   "add",    "cas",     "weak-cas",
                                 "await", "spin",  "claim",      "lock",   "trylock", "unlock",
                                 "take",  "post",  "post-below", "fence",  "choice",  "spawn",
                                 "join",  "end",   "if",         "assume", "assert",  "retry"};
static_assert(kOpNames.size() == static_cast<std::size_t>(Op::Retry) + 1);

template <typename Names, typename Enum>
const char* lookUp(const Names& names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

std::string describe(const Instruction& instruction) {
  const Op op = instruction.op;
  const bool isCas = op == Op::Cas || op == Op::WeakCas;
  std::string text = lookUp(kOpNames, op);
  if (instruction.location != kNone) text += fmt::format(" v{}", instruction.location);
  if (isAtomicAccess(op) || op == Op::Fence) {
    text += fmt::format(" {}", nameOf(instruction.mode));
  }
  if (isCas) text += fmt::format("/{}", nameOf(instruction.failure));
  if (instruction.input != kNone) text += fmt::format(" r{}", instruction.input);
  if (isCas || isWaitingAccess(op) || op == Op::PostBelow || !isEvent(op)) {
    text += fmt::format(" {} {}", instruction.test.equal ? "==" : "!=", instruction.test.constant);
  }
  if (instruction.value != 0) text += fmt::format(" ({})", instruction.value);
  return text;
}

}  // namespace

const char* nameOf(Model model) { return lookUp(kModelNames, model); }
const char* nameOf(Mode mode) { return lookUp(kModeNames, mode); }

void Cursor::advance(int result) {
  results_[index_++] = result;
  while (!isEvent(next().op)) {
    const Instruction& instruction = next();
    if (!instruction.test.holds(results_[instruction.input])) {
      if (instruction.op != Op::If) return;
      index_ += instruction.value;
    }
    index_++;
  }
}

bool mayWrite(Op op) { return isAccess(op) && op != Op::Load && op != Op::Await && op != Op::Spin; }

bool mayRead(Op op) { return isAccess(op) && op != Op::Store && op != Op::Unlock; }

std::string describe(const Sample& sample) {
  std::string text;
  for (std::size_t index = 0; index < sample.variables.size(); index++) {
    const Variable& variable = sample.variables[index];
    text +=
        fmt::format("{} v{} = {}\n", lookUp(kTypeNames, variable.type), index, variable.initial);
  }
  for (int thread = 0; thread < std::ssize(sample.threads); thread++) {
    text += fmt::format("thread {}{}\n", thread, thread < sample.roots ? "" : " (spawned)");
    for (int index = 0; index < std::ssize(sample.threads[thread]); index++) {
      text += fmt::format("  r{}: {}\n", index, describe(sample.threads[thread][index]));
    }
  }
  return text;
}

}  // namespace heddle::oracle
