// Random numbers. Each thread has its own fixed stream, so that no schedule changes what it gets.
// Other searches get other streams; see choices/inputs.hpp.
#include <array>
#include <cstdlib>

#include "runtime/choices/inputs.hpp"
#include "runtime/choices/reuse.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/os/clock.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/libc/hidden_state.hpp"
#include "runtime/shims/libc/system.hpp"
#include "runtime/time/stamps.hpp"

namespace heddle::runtime {
namespace {

bool isFirstThread() { return kernelThreadId() == kProcessId; }

// The first thread gets glibc's default sequence.
unsigned defaultSeed() { return kernelThreadId() - kProcessId + 1; }

// The first thread's seed comes from the time or the process id, and so differs in each real run.
const RunState<bool> hasOpenSeed;

// Otherwise that thread keeps glibc's sequence, on which a test may rely.
unsigned varied(unsigned seed) {
  constexpr unsigned kSpread = 0x9e37'79b9;
  const InputSettings& inputs = machine.settings.inputs;
  const bool varies = inputs.variesRand && (!isFirstThread() || *hasOpenSeed);
  return varies ? seed + inputs.seed * kSpread : seed;
}

// The state of `random`. It is copied between runs, so its pointers are set before each use.
class Additive {
 public:
  void seed(unsigned value) {
    data_ = {};
    initstate_r(varied(value), reinterpret_cast<char*>(table_.data()), sizeof table_, &data_);
  }

  std::int32_t next() {
    if (data_.state == nullptr) seed(defaultSeed());
    std::int32_t* state = &table_[1];
    for (std::int32_t** pointer : {&data_.fptr, &data_.rptr, &data_.end_ptr}) {
      *pointer = state + (*pointer - data_.state);
    }
    data_.state = state;
    std::int32_t value = 0;
    random_r(&data_, &value);
    return value;
  }

 private:
  std::array<std::int32_t, 32> table_{};
  random_data data_{};
};

struct Generators {
  Additive additive;
  drand48_data congruential{};
  bool seeded48 = false;
  bool hasPickedByRand = false;
  std::uint32_t endedBeforeSeed = 0;  // so many of the threads that it had spawned
  std::uint32_t seedings = 0;
  std::uint64_t outcomesOfPicks = 1;
  std::uint64_t wordsDrawn = 0;
};
const PerThread<Generators> generators;

// Whether two threads use glibc's generators with nothing to order them. One may then draw from the
// other's sequence, or seed it anew, at any moment. Only the searches that vary `rand` ask.
const Refinement<bool> isRandContested("rand-is-contested");

struct LatestUse {
  ThreadId thread = kNoThread;
  Step steps = 0;
};
const RunState<LatestUse> latestUse;

void watchForContest() {
  if (!machine.settings.inputs.variesRand || *isRandContested) return;
  const LatestUse earlier = std::exchange(*latestUse, {machine.id, machine.step});
  if (earlier.thread == kNoThread || machine.isOrdered(earlier.thread, earlier.steps)) return;
  *isRandContested = true;
  restartSearch();
}

// For the generators that glibc shares between threads. Which number a thread gets from those
// depends on the schedule. A program that uses them in its first thread alone gets glibc's.
Generators& sharedGenerators() {
  if (!isFirstThread()) askFor(Input::Rand);
  watchForContest();
  noteChange();
  return *generators;
}

void noteSeed(unsigned long seed) {
  const bool isOpen = hasUsedClock() || seed == kProcessId;
  if (isOpen) askFor(Input::Rand);
  if (isFirstThread()) *hasOpenSeed = isOpen;
  const Thread& self = *machine.self;
  generators->endedBeforeSeed = static_cast<std::uint32_t>(
      std::ranges::count_if(std::span(self.children).first(self.spawned), [](const Thread* child) {
        return hasEndedBefore(*child, machine.execution->currentOf(machine.id));
      }));
  generators->seedings++;
  if (generators->hasPickedByRand) unsupported("a sequence that repeats picks which were choices");
}

// Other threads may have drawn since the first one's seed, and taken numbers from its sequence.
std::int32_t drawAdditive() {
  constexpr std::uint32_t kMostTaken = 8;
  Generators& own = sharedGenerators();
  const InputSettings& inputs = machine.settings.inputs;
  if (inputs.variesRand && isFirstThread() && machine.self->spawned != own.endedBeforeSeed) {
    for (std::uint32_t taken = 0; taken < inputs.seed; taken++) own.additive.next();
  }
  // So one seed need not give the same numbers twice.
  if (*isRandContested && (!isFirstThread() || machine.self->spawned != own.endedBeforeSeed)) {
    for (std::uint32_t taken = 1; taken < std::min(own.seedings, kMostTaken); taken++)
      own.additive.next();
  }
  return own.additive.next();
}

// glibc locks the state of `random`, but not this one.
const HiddenVariable<char> congruentialState("state of drand48");

drand48_data* congruential() {
  store(congruentialState.get(), '\0');
  Generators& own = sharedGenerators();
  if (!own.seeded48 && !isFirstThread()) srand48_r(varied(defaultSeed()), &own.congruential);
  own.seeded48 = true;
  return &own.congruential;
}

template <typename Number>
Number draw48(int (*native)(drand48_data*, Number*)) {
  Number value{};
  native(congruential(), &value);
  return value;
}

// These keep their state in the program's memory.
template <typename Number>
Number draw48(int (*native)(unsigned short*, drand48_data*, Number*), unsigned short* state) {
  useBytes(state, 3 * sizeof *state);
  willWrite(state, 3 * sizeof *state);
  drand48_data parameters{};
  Number value{};
  native(state, &parameters, &value);
  return value;
}

// SplitMix64, over the search's seed, the thread's id and a counter.
std::uint64_t nextEntropy() {
  askFor(Input::RandomBytes);
  noteChange();
  const std::uint64_t stream = machine.settings.inputs.seed << 13 | defaultSeed();
  const std::uint64_t index = (stream << 40) + generators->wordsDrawn++;
  std::uint64_t word = index * 0x9e3779b97f4a7c15;
  word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
  word = (word ^ word >> 27) * 0x94d049bb133111eb;
  return word ^ word >> 31;
}

}  // namespace

void skipRandomNumbers(unsigned count) {
  Generators& own = *generators;
  own.wordsDrawn += count;
  srand48_r(defaultSeed() + count, &own.congruential);
  own.seeded48 = true;
  for (; count > 0; count--) own.additive.next();
}

std::uint64_t pick(std::uint64_t drawn, std::uint64_t count, abi::RandomSource source) {
  constexpr std::uint64_t kMostInPick = 16;
  constexpr std::uint64_t kMostInThread = 64;
  if (count < 2 || count > kMostInPick) return drawn;
  askFor(Input::Picks);
  const InputSettings& inputs = machine.settings.inputs;
  const bool isRand = source == abi::RandomSource::Rand;
  if (!inputs.choosesPicks || (isRand && !inputs.variesRand)) return drawn;
  if (isRand && !machine.concurrent && !*hasOpenSeed) return drawn;
  Generators& own = *generators;
  if (own.outcomesOfPicks * count > kMostInThread) return drawn;
  own.outcomesOfPicks *= count;
  own.hasPickedByRand = own.hasPickedByRand || isRand;
  return choose(static_cast<std::uint32_t>(count));
}

ssize_t getRandomBytes(void* buffer, std::size_t size) {
  for (std::size_t done = 0; done < size; done += sizeof(std::uint64_t)) {
    std::uint64_t word = nextEntropy();
    // A single byte is either extreme often enough to matter, and yet few sequences would show it.
    const std::uint32_t seed = machine.settings.inputs.seed;
    if (size == 1 && generators->wordsDrawn == 1 && (seed == 1 || seed == 2))
      word = seed == 1 ? 0 : 0xff;
    storeBytes(static_cast<char*>(buffer) + done, &word, std::min(sizeof word, size - done));
  }
  return static_cast<ssize_t>(size);
}

HEDDLE_MODEL(ssize_t, getrandom)(void* buffer, size_t size) { return getRandomBytes(buffer, size); }
HEDDLE_ALIAS(arc4random_buf, getrandom);

HEDDLE_MODEL(int, getentropy)(void* buffer, size_t size) {
  constexpr std::size_t kLargestRequest = 256;
  if (size > kLargestRequest) return failWithErrno(EIO);
  getRandomBytes(buffer, size);
  return 0;
}

HEDDLE_MODEL(std::uint32_t, arc4random)() { return static_cast<std::uint32_t>(nextEntropy()); }
HEDDLE_MODEL(std::uint32_t, arc4random_uniform)(std::uint32_t bound) {
  return bound == 0 ? 0 : nextEntropy() % bound;
}

HEDDLE_MODEL(long, random)() { return drawAdditive(); }
HEDDLE_MODEL(int, rand)() { return drawAdditive(); }
HEDDLE_MODEL(void, srandom)(unsigned seed) {
  noteSeed(seed);
  sharedGenerators().additive.seed(seed);
}
HEDDLE_ALIAS(srand, srandom);

HEDDLE_MODEL(int, rand_r)(unsigned* state) {
  if (time::takeStamp(state, sizeof *state) != 0) askFor(Input::RandomBytes);
  unsigned seed = load(state);
  const int value = rand_r(&seed);
  store(state, seed);
  return value;
}

HEDDLE_MODEL(void, srand48)(long seed) {
  noteSeed(seed);
  srand48_r(varied(seed), congruential());
}
HEDDLE_MODEL(double, drand48)() { return draw48(drand48_r); }
HEDDLE_MODEL(long, lrand48)() { return draw48(lrand48_r); }
HEDDLE_MODEL(long, mrand48)() { return draw48(mrand48_r); }
HEDDLE_MODEL(double, erand48)(unsigned short* state) { return draw48(erand48_r, state); }
HEDDLE_MODEL(long, nrand48)(unsigned short* state) { return draw48(nrand48_r, state); }
HEDDLE_MODEL(long, jrand48)(unsigned short* state) { return draw48(jrand48_r, state); }

}  // namespace heddle::runtime

std::uint64_t __heddle_pick(std::uint64_t drawn, std::uint64_t count, std::uint32_t source) {
  return heddle::runtime::pick(drawn, count, static_cast<heddle::abi::RandomSource>(source));
}
