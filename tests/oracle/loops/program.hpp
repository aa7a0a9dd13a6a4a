// Small programs that wait in loops, for a comparison of Heddle with a plain search of states.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace heddle::oracle::loops {

enum Register : std::uint8_t { kValue, kSide, kCount, kResult, kRegisters };
// The first five are atomic. The mutex guards kData, and the spin lock guards kItem.
enum Place : std::uint8_t { kFlag, kX, kY, kPermits, kSpinLock, kData, kItem, kMutex, kPlaces };

// No test tells apart two counts from kLargeCount on that are equal modulo kCountPeriod.
constexpr int kLargeCount = 48;
constexpr int kCountPeriod = 12;

// Reads go to kValue.
enum class Op : std::uint8_t {
  Load,
  Store,
  Add,
  BlindAdd,  // leaves kValue alone
  Exchange,
  WeakExchange,  // from 0 to `constant`; gives whether it succeeded
  Lock,
  TryLock,  // gives whether it succeeded
  Unlock,
  Choose,  // 0 or 1
  Set,
  Flip,
  Step,    // adds 1 to the register
  Record,  // appends kValue to kResult
  Mark,    // sets bits of kResult
  Yield,
  Label,
  Jump,  // to `label`, if the test holds
};

enum class Test : std::uint8_t { Always, Equal, Differs, Below, AtLeast, Indivisible };

struct Instruction {
  Op op;
  Place place = kFlag;
  int constant = 0;
  Register which = kValue;
  Test test = Test::Always;
  int label = 0;
};

using Code = std::vector<Instruction>;
using Program = std::vector<Code>;
// Each thread's kResult, in a byte of its own.
using Outcome = std::uint32_t;

[[nodiscard]] Program generate(std::uint64_t seed);

// C for a file that holds many programs. The executable's argument picks one by its position.
constexpr std::size_t kMostOutcomes = 24;
[[nodiscard]] std::string preamble();
// A check of it fails if it has an outcome that is not listed, or misses one that is.
[[nodiscard]] std::string printAsC(const Program& program, std::size_t position,
                                   const std::vector<Outcome>& outcomes);
[[nodiscard]] std::string printMain(std::size_t programs);

struct Behaviour {
  std::vector<Outcome> outcomes;
  bool hangs = false;  // from some state no run ends
};
// Under sequential consistency, with every state kept and no reduction. Empty if they are too many.
[[nodiscard]] std::optional<Behaviour> enumerate(const Program& program);

}  // namespace heddle::oracle::loops
