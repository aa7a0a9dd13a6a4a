// Uniformly random code seldom tests anything hard, so each sample follows one theme.
#include "generator.hpp"

#include <algorithm>
#include <initializer_list>
#include <random>
#include <utility>

#include "instructions.hpp"
#include "relation.hpp"

namespace heddle::oracle {
namespace {

using Type = Variable::Type;

enum class Theme : std::uint8_t {
  Anything,
  Cycle,        // threads chained by location, as in the litmus tests that tell models apart
  Updates,      // read-modify-writes that compete for sources
  Locks,        // mutexes and semaphores
  Waits,        // loops and assumptions
  Publication,  // plain data behind flags, so that one order decides whether there is a race
};

// Every sample has the same variables, most of which it leaves unused.
constexpr int kAtomics = 4;
constexpr int kData = 4;
constexpr int kMutex = 5;  // and the next
constexpr int kSemaphore = 7;
constexpr int kSpinLock = 8;

class Generator {
 public:
  Generator(std::uint64_t seed, const GeneratorOptions& options)
      : random_(seed), options_(options) {
    using enum Theme;
    theme_ = oneOf({Anything, Anything, Cycle, Cycle, Cycle, Updates, Locks, Waits, Publication});
  }

  Sample draw() {
    const int threads = theme_ == Theme::Cycle ? oneOf({2, 3, 3, 3, 4, 4}) : oneOf({2, 3, 3, 4});
    atomics_ = theme_ == Theme::Updates ? oneOf({1, 1, 2}) : oneOf({1, 2, 2, 3});
    seqCstPercent_ = oneOf({0, 20, 60});
    polls_ = options_.forC && theme_ == Theme::Waits && chance(30);
    sample_ = {.variables = std::vector<Variable>(kSpinLock + 1), .roots = threads};
    if (!options_.forC && chance(12)) sample_.variables[0].type = Type::Mixed;
    sample_.variables[1].initial = chance(10) ? 1 : 0;
    sample_.variables[kData].type = Type::Data;
    sample_.variables[kMutex].type = sample_.variables[kMutex + 1].type = Type::Mutex;
    sample_.variables[kSemaphore] = {Type::Semaphore, oneOf({0, 1, 1, 2})};

    if (theme_ == Theme::Cycle) {
      addCycle(threads);
    } else if (theme_ == Theme::Publication) {
      addPublication(threads);
    } else {
      for (int thread = 0; thread < threads; thread++) {
        for (int count = 1 + below(threads == 2 ? 5 : 3); count > 0; count--) addStatement(0);
        finishThread();
      }
    }
    for (int last = threads - 1; last > 0; last--) {
      std::swap(sample_.threads[last], sample_.threads[below(last + 1)]);
    }
    if (options_.hasSymmetry) {
      addSymmetricThreads();
    } else if (options_.forC || chance(35)) {
      addFamily();
    }
    return sample_;
  }

 private:
  // The standard distributions differ between libraries.
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  bool chance(int percent) { return below(100) < percent; }
  template <typename T>
  T oneOf(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  Mode modeAmong(std::initializer_list<Mode> weaker) {
    return chance(seqCstPercent_) ? Mode::SeqCst : oneOf(weaker);
  }
  Mode loadMode() { return modeAmong({Mode::Relaxed, Mode::Acquire}); }
  Mode storeMode() { return modeAmong({Mode::Relaxed, Mode::Release}); }
  Mode updateMode() {
    return modeAmong({Mode::Relaxed, Mode::Acquire, Mode::Release, Mode::AcqRel});
  }
  Predicate predicate() {
    return chance(40) ? Predicate{false, 0} : Predicate{chance(70), below(3)};
  }
  bool goesPlain(int location) {
    return sample_.variables[location].type == Type::Mixed && chance(40);
  }

  int emit(const Instruction& instruction) {
    code_.push_back(instruction);
    const int index = static_cast<int>(code_.size()) - 1;
    if (instruction.op == Op::Choice ||
        (mayRead(instruction.op) && isAtomicAccess(instruction.op))) {
      results_.push_back(index);
    }
    return index;
  }
  void finishThread() {
    emit(end());
    sample_.threads.push_back(std::exchange(code_, {}));
    results_.clear();
  }
  int recentResult() {
    return chance(75) ? results_.back() : results_[below(static_cast<int>(results_.size()))];
  }
  template <typename Body>
  void addIf(int input, Predicate test, Body addBody) {
    const int index = emit({.op = Op::If, .input = input, .test = test});
    addBody();
    code_[index].value = static_cast<int>(code_.size()) - index - 1;
  }
  Predicate predicateOn(int input) {
    const bool isCas = code_[input].op == Op::Cas || code_[input].op == Op::WeakCas;
    return isCas && chance(70) ? Predicate{chance(50), kSwapped} : predicate();
  }

  void addLoad(int location) {
    emit(load(location, goesPlain(location) ? Mode::Plain : loadMode()));
  }
  void addStore(int location) {
    const Mode mode = goesPlain(location) ? Mode::Plain : storeMode();
    Instruction instruction = store(location, oneOf({0, 1, 1, 1, 2, 2}), mode);
    if (!results_.empty() && chance(15)) instruction.input = recentResult();
    emit(instruction);
  }
  void addUpdate(int location) {
    const Op op = oneOf({Op::Exchange, Op::Add, Op::Add, Op::Cas, Op::Cas, Op::WeakCas});
    const int value = oneOf({0, 1, 1, 1, 2});
    Instruction instruction = update(op, location, value, updateMode());
    instruction.failure = loadMode();
    instruction.test.constant = oneOf({0, 0, 1, 2});
    instruction.asLoop = options_.forC && op == Op::Add && chance(25);
    emit(instruction);
  }
  void addFence() {
    // A relaxed fence compiles to nothing, so in C it would not be an event.
    const Mode weakest = options_.forC ? Mode::AcqRel : Mode::Relaxed;
    emit(fence(modeAmong({weakest, Mode::Acquire, Mode::Release, Mode::AcqRel, Mode::SeqCst})));
  }
  void addData() { emit(chance(50) ? load(kData, Mode::Plain) : store(kData, 1, Mode::Plain)); }
  void addAccess(int location) {
    const int roll = below(100);
    if (roll < (theme_ == Theme::Updates ? 65 : 18)) return addUpdate(location);
    return roll % 2 == 0 ? addLoad(location) : addStore(location);
  }

  // A waiting read leaves no event to race with, so mixed variables are not awaited.
  void addWait(int location) {
    if (sample_.variables[location].type == Type::Mixed) return addLoad(location);
    const Op op = oneOf({Op::Await, Op::Spin, Op::Spin, Op::Claim});
    const Mode mode = op == Op::Claim ? updateMode() : loadMode();
    Instruction instruction = update(op, location, op == Op::Claim ? below(3) : 0, mode);
    instruction.test = predicate();
    if (op == Op::Claim && options_.forC) instruction.test.equal = true;
    emit(instruction);
  }

  void addPoll() {
    emit(lock(kMutex));
    if (chance(50)) {
      emit(store(kData, 1, Mode::Plain));
      emit(unlock(kMutex));
      return;
    }
    const int input = emit(load(kData, Mode::Plain));
    emit(unlock(kMutex));
    emit({.op = Op::Retry, .input = input, .test = {false, 0}});
  }

  void addSection(int depth) {
    const auto addBody = [&] {
      for (int count = below(3); count > 0; count--)
        chance(35) ? addData() : addStatement(depth + 1);
    };
    const int roll = below(100);
    int mutex = kMutex + below(2);
    if (isHeld(mutex)) mutex = 2 * kMutex + 1 - mutex;
    // A failed poll holds the mutex for a while, which a trylock could see and Retry leaves out.
    if (roll < 15 && !isHeld(mutex) && !polls_) {
      addIf(emit(tryLock(mutex)), {true, kSwapped}, [&] { addHolding(mutex, addBody); });
    } else if (roll < 65 && !isHeld(mutex)) {
      emit(lock(mutex));
      addHolding(mutex, addBody);
    } else if (roll < 75) {
      Instruction claim =
          update(Op::Claim, kSpinLock, 1, chance(80) ? Mode::Acquire : updateMode());
      claim.asLoop = true;
      emit(claim);
      addBody();
      emit(store(kSpinLock, 0, chance(80) ? Mode::Release : storeMode()));
    } else {
      addSemaphoreUse(addBody);
    }
  }
  [[nodiscard]] bool isHeld(int mutex) const { return (held_ >> mutex & 1) != 0; }
  template <typename Body>
  void addHolding(int mutex, Body addBody) {
    held_ ^= 1U << mutex;
    addBody();
    held_ ^= 1U << mutex;
    if (options_.forC || chance(96)) emit(unlock(mutex));
  }
  template <typename Body>
  void addSemaphoreUse(Body addBody) {
    const bool takes = chance(65);
    if (takes) emit(take(kSemaphore));
    addBody();
    if (takes && chance(35)) return;
    Instruction instruction = post(kSemaphore);
    if (!options_.forC && chance(25)) {
      instruction.op = Op::PostBelow;
      instruction.test.constant = 1 + below(2);
    }
    emit(instruction);
  }

  void addStatement(int depth) {
    const int location = below(atomics_);
    if (polls_ && !isHeld(kMutex) && chance(40)) return addPoll();
    if (depth < 2 && chance(theme_ == Theme::Locks ? 65 - 20 * depth : 4)) return addSection(depth);
    if (chance(theme_ == Theme::Waits ? 25 : 3)) return addWait(location);
    if (!results_.empty() && chance(theme_ == Theme::Waits ? 35 : 25)) {
      const int input = recentResult();
      const Predicate test = predicateOn(input);
      if (depth < 2 && chance(theme_ == Theme::Waits ? 40 : 75)) {
        return addIf(input, test, [&] {
          for (int count = 1 + below(2); count > 0; count--) addStatement(depth + 1);
        });
      }
      emit({.op = chance(60) ? Op::Assume : Op::Assert, .input = input, .test = test});
    } else if (chance(10)) {
      addFence();
    } else if (chance(4)) {
      emit({.op = Op::Choice, .value = 2 + below(2)});
    } else if (chance(4)) {
      addData();
    } else {
      addAccess(location);
    }
  }

  // Each thread starts on the location that the last one ended on, and one of the two writes it.
  void addCycle(int threads) {
    const bool firstWrites = chance(50);
    const int extraPercent = oneOf({0, 10, 25});
    int location = 0;
    bool writes = firstWrites;
    const auto addEnd = [&] {
      if (chance(extraPercent)) return addUpdate(location);
      return writes ? addStore(location) : addLoad(location);
    };
    for (int thread = 0; thread < threads; thread++) {
      const bool isLast = thread == threads - 1;
      // psc only matters when nearly every thread keeps its order, by one means or the other.
      const bool usesFence = chance(35);
      seqCstPercent_ = usesFence ? oneOf({0, 0, 30}) : oneOf({30, 70, 100, 100});
      addEnd();
      const bool isLoneWrite = writes && !isLast && threads > 2 && chance(45);
      if (!isLoneWrite) {
        if (chance(extraPercent)) addAccess(location);
        if (usesFence) emit(fence(Mode::SeqCst));
        if (chance(extraPercent / 2)) chance(50) ? addFence() : addAccess(below(kAtomics));
        location = isLast ? 0 : (location + (chance(80) ? 1 : 0)) % kAtomics;
        if (chance(extraPercent)) addAccess(location);
        writes = (isLast && !firstWrites) || chance(50);
        addEnd();
      }
      writes = !writes || chance(isLoneWrite ? 10 : 30);
      finishThread();
    }
  }

  // Each thread waits for the previous thread's flag and raises its own. Bystanders touch a flag.
  void addPublication(int threads) {
    int flag = 0;
    for (int thread = 0; thread < threads; thread++) {
      const bool isLast = thread == threads - 1;
      const auto addBody = [&] {
        if (thread > 0 && chance(40)) addFence();
        if (thread == 0 || isLast || chance(40)) addData();
        if (isLast) return;
        if (chance(40)) addFence();
        if (thread > 0) flag++;
        chance(25) ? addUpdate(flag) : addStore(flag);
        if (chance(25)) addAccess(flag);
      };
      if (thread == 0) {
        addBody();
      } else if (!isLast && chance(50)) {
        chance(75) ? addUpdate(flag) : addStore(flag);
      } else if (chance(30)) {
        addWait(flag);
        addBody();
      } else {
        chance(25) ? addUpdate(flag) : addLoad(flag);
        const int input = results_.back();
        addIf(input, chance(60) ? Predicate{false, 0} : predicateOn(input), addBody);
      }
      finishThread();
    }
  }

  // Makes all threads but the first into descendants of it.
  void addFamily() {
    sample_.roots = 1;
    const bool hasMain = chance(60);
    if (hasMain) {
      if (chance(25)) addStatement(1);
      if (chance(25)) addData();
      finishThread();
      std::rotate(sample_.threads.begin(), sample_.threads.end() - 1, sample_.threads.end());
    }
    for (int child = 1; child < std::ssize(sample_.threads); child++) {
      const int parent = chance(80) ? 0 : below(child);
      Code& code = sample_.threads[parent];
      int at = chance(60) ? 0 : placeIn(code, 0);
      insert(code, at, {.op = Op::Spawn, .value = child});
      if (!options_.forC && chance(25)) continue;
      at = chance(parent == 0 && hasMain ? 30 : 75) ? static_cast<int>(code.size()) - 1
                                                    : placeIn(code, at + 1);
      if (parent == 0 && hasMain) at = std::max(at, afterSpawns(code));
      insert(code, at, {.op = Op::Join, .value = child});
    }
  }
  // Copies some threads over others, and puts a first thread in front that starts them all. In C it
  // may also do things between the spawns and the joins, which the runtime has to notice.
  void addSymmetricThreads() {
    std::vector<Code> children = std::exchange(sample_.threads, {});
    std::vector<int> symmetric(children.size() + 1, kNone);
    const int count = static_cast<int>(children.size());
    for (int child = 1; child < count; child++) {
      if (child > 1 && chance(40)) continue;
      int model = below(child);
      while (std::ranges::count(symmetric, model + 1) != 0) {
        model = static_cast<int>(std::ranges::find(symmetric, model + 1) - symmetric.begin()) - 1;
      }
      children[child] = children[model];
      symmetric[child + 1] = model + 1;
    }
    const auto addAny = [&](int percent) {
      if (chance(percent)) chance(50) ? addData() : addStatement(1);
    };
    for (const Op op : {Op::Spawn, Op::Join}) {
      for (int child = 1; child <= count; child++) {
        if (child > 1 && options_.forC) addAny(12);
        emit({.op = op, .value = child});
      }
      addAny(40);
    }
    finishThread();
    sample_.threads.insert(sample_.threads.end(), children.begin(), children.end());
    sample_.symmetric = symmetric;
    sample_.roots = 1;
  }
  static int afterSpawns(const Code& code) {
    int index = static_cast<int>(code.size());
    while (code[index - 1].op != Op::Spawn) index--;
    return index;
  }
  // A place from `first` on that is outside all branches and polls.
  int placeIn(const Code& code, int first) {
    std::vector<int> places;
    for (int index = 0; index < std::ssize(code); index++) {
      if (index >= first) places.push_back(index);
      if (code[index].op == Op::If) {
        index += code[index].value;
      } else if (index + 3 < std::ssize(code) && code[index + 3].op == Op::Retry) {
        index += 3;
      }
    }
    return places[below(static_cast<int>(places.size()))];
  }
  static void insert(Code& code, int at, const Instruction& instruction) {
    for (Instruction& other : code) other.input += other.input >= at ? 1 : 0;
    code.insert(code.begin() + at, instruction);
  }

  std::mt19937_64 random_;
  GeneratorOptions options_;
  Theme theme_;
  Sample sample_;
  int atomics_ = 0;
  int seqCstPercent_ = 0;
  bool polls_ = false;
  Code code_;                 // of the thread in hand
  std::vector<int> results_;  // its instructions that yield a value
  unsigned held_ = 0;         // a bit for each mutex that it holds
};

// The orders of each location's writes, times the choices of each read.
double estimateSize(const Sample& sample) {
  double size = 1;
  for (int location = 0; location < std::ssize(sample.variables); location++) {
    int writes = 0;
    int loads = 0;
    for (const Code& code : sample.threads) {
      int own = 0;
      for (const Instruction& instruction : code) {
        const Op op = instruction.op;
        if (instruction.location != location || op == Op::Unlock) continue;
        if (mayWrite(op)) size = size * ++writes / ++own;
        if (op == Op::WeakCas || op == Op::TryLock) size *= 2;
        loads += mayWrite(op) ? 0 : 1;
      }
    }
    for (int read = 0; read < loads; read++) size *= writes + 1;
  }
  return size;
}

bool fits(const Sample& sample, double limit) {
  std::size_t events = sample.variables.size();
  for (const Code& code : sample.threads) {
    if (code.size() > kMaxInstructions) return false;
    events += code.size();
  }
  const double size = estimateSize(sample);
  return events <= kMaxEvents && size >= 4 && size <= limit;
}

}  // namespace

Sample generate(std::uint64_t seed, const GeneratorOptions& options) {
  Generator generator(seed, options);
  for (;;) {
    Sample sample = generator.draw();
    if (fits(sample, options.size)) return sample;
  }
}

}  // namespace heddle::oracle
