// Most programs have one thread that polls, and one that watches it and then lets it go.
#include <array>
#include <random>
#include <utility>

#include "program.hpp"

namespace heddle::oracle::loops {
namespace {

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  Program run() {
    Program program{waiter()};
    const int shape = below(8);
    if (shape == 0) program.push_back(waiter());
    if (shape == 1) program.push_back(actor(false));
    program.insert(program.begin() + below(2), actor(true));
    return program;
  }

 private:
  int below(int count) { return static_cast<int>(random_() % count); }
  bool oneIn(int count) { return below(count) == 0; }
  Place xOrY() { return oneIn(3) ? kY : kX; }
  int threshold() { return oneIn(2) ? 1 + below(6) : 7 + below(kLargeCount - 8); }

  void emit(Op op, Place place = kFlag, int constant = 0) {
    code_.push_back({op, place, constant});
  }
  void change(Op op, Register which, int constant = 0) {
    code_.push_back({.op = op, .constant = constant, .which = which});
  }
  int newLabel() { return labels_++; }
  int place(int label) {
    code_.push_back({.op = Op::Label, .label = label});
    return label;
  }
  void jump(int label, Register which = kValue, Test test = Test::Always, int constant = 0) {
    code_.push_back(
        {.op = Op::Jump, .constant = constant, .which = which, .test = test, .label = label});
  }
  template <typename Body>
  void unless(Register which, Test test, int constant, Body body) {
    const int after = newLabel();
    jump(after, which, test, constant);
    body();
    place(after);
  }
  void mark() { change(Op::Mark, kResult, 1 << below(3)); }

  void lock(Place lock) {
    if (lock == kMutex) return emit(Op::Lock);
    const int again = place(newLabel());
    emit(Op::Exchange, lock, 1);
    jump(again, kValue, Test::Differs, 0);
  }
  void unlock(Place lock) { emit(lock == kMutex ? Op::Unlock : Op::Store, lock, 0); }
  static Place guardedBy(Place lock) { return lock == kMutex ? kData : kItem; }

  void takePermit() {
    const int taken = newLabel();
    const int again = place(newLabel());
    emit(Op::Add, kPermits, 1);
    jump(taken, kValue, Test::Equal, 0);
    emit(Op::BlindAdd, kPermits, -1);
    jump(again);
    place(taken);
  }

  void testCount() {
    constexpr std::array kTests{Test::Below, Test::AtLeast, Test::Differs, Test::Indivisible};
    const Test test = kTests.at(below(kTests.size()));
    unless(kCount, test, test == Test::Indivisible ? modulus_ : threshold(), [&] {
      const int effect = below(5);
      if (effect == 0) emit(Op::Yield);
      if (effect == 1) emit(Op::Store, kY, 2);
      if (effect >= 2) mark();
    });
  }

  void partOfRound(int out) {
    const Place place = xOrY();
    switch (below(12)) {
      case 0:
        emit(Op::Store, place, 1);
        return emit(Op::Store, place, 0);
      case 1:
        emit(oneIn(2) ? Op::Add : Op::BlindAdd, place, 1);
        return emit(Op::BlindAdd, place, -1);
      case 2:
        lock(lock_);
        return unlock(lock_);
      case 3:
        change(Op::Flip, kSide);
        return unless(kSide, Test::Equal, 0, [&] {
          emit(Op::Load, place);
          jump(out, kValue, Test::Equal, 2);
        });
      case 4:
        emit(Op::Load, place);
        return unless(kValue, Test::Equal, 0, [&] { mark(); });
      case 5:
        emit(Op::Load, place);
        return jump(out, kValue, Test::Equal, 1 + below(2));
      case 6:
        emit(Op::Choose);
        return unless(kValue, Test::Equal, 0, [&] { oneIn(2) ? jump(out) : mark(); });
      case 7:
        emit(Op::WeakExchange, place, 2);
        return jump(out, kValue, Test::Differs, 0);
      case 8:
        if (oneIn(2)) {
          change(Op::Flip, kSide);
          unless(kSide, Test::Equal, 0, [&] { emit(Op::Store, place, 1); });
          return unless(kSide, Test::Differs, 0, [&] { emit(Op::Store, place, 0); });
        }
        return emit(Op::Store, place, below(2));
      case 9:
        emit(Op::Load, place);
        return unless(kValue, Test::Differs, 2, [&] {
          emit(Op::Store, place, 0);
          change(Op::Set, kCount, below(2));
        });
      default:
        return counts_ ? testCount() : emit(Op::Yield);
    }
  }

  Code waiter() {
    counts_ = !oneIn(3);
    modulus_ = 2 + below(3) * 2;
    const int out = newLabel();
    // The lock is either taken for each look, or given up between looks.
    const bool hasGap = isGuarded_ && oneIn(2);
    if (hasGap) lock(lock_);
    const int head = place(newLabel());
    if (counts_ && oneIn(2)) jump(out, kCount, oneIn(4) ? Test::Equal : Test::AtLeast, threshold());
    if (!hasGap && oneIn(2)) partOfRound(out);
    if (isGuarded_ && !hasGap) lock(lock_);
    emit(Op::Load, isGuarded_ ? guardedBy(lock_) : kFlag);
    if (isGuarded_ && !hasGap) unlock(lock_);
    if (counts_ && oneIn(4)) unless(kValue, Test::Equal, 0, [&] { testCount(); });
    jump(out, kValue, Test::Equal, 1);
    if (hasGap) {
      unlock(lock_);
      lock(lock_);
    } else if (!oneIn(3)) {
      partOfRound(out);
    }
    if (counts_) change(Op::Step, kCount);
    if (oneIn(2)) emit(Op::Yield);
    jump(head);
    place(out);
    if (hasGap) unlock(lock_);
    if (counts_ && oneIn(2)) testCount();
    if (oneIn(2)) emit(Op::Record);
    return std::exchange(code_, {});
  }

  void action() {
    const Place place = xOrY();
    switch (below(9)) {
      case 0:
        return emit(Op::Store, place, below(3));
      case 1:
        emit(Op::Exchange, place, below(3));
        return emit(Op::Record);
      case 2:
        emit(lock_ == kMutex ? Op::TryLock : Op::Load, lock_);
        emit(Op::Record);
        if (lock_ == kMutex) unless(kValue, Test::Equal, 0, [&] { emit(Op::Unlock); });
        return;
      case 3:
        lock(lock_);
        emit(Op::Store, guardedBy(lock_), 2);
        return unlock(lock_);
      case 4:
        if (oneIn(2)) return emit(Op::Store, kFlag, 2);
        takePermit();
        return emit(Op::BlindAdd, kPermits, -1);
      case 5:
        if (oneIn(2)) return;
        {
          const int again = this->place(newLabel());
          emit(Op::Load, place);
          return jump(again, kValue, Test::Equal, 0);
        }
      default:
        emit(Op::Load, place);
        return emit(Op::Record);
    }
  }

  Code actor(bool letsGo) {
    for (int count = below(letsGo ? 4 : 2) + (letsGo ? 0 : 1); count > 0; count--) action();
    if (letsGo && !oneIn(16)) {
      if (isGuarded_) lock(lock_);
      emit(Op::Store, isGuarded_ ? guardedBy(lock_) : kFlag, 1);
      if (isGuarded_) unlock(lock_);
    }
    if (oneIn(6)) action();
    return std::exchange(code_, {});
  }

  std::mt19937_64 random_;
  Code code_;
  int labels_ = 0;
  bool counts_ = false;
  int modulus_ = 2;
  Place lock_ = oneIn(2) ? kMutex : kSpinLock;
  bool isGuarded_ = oneIn(3);
};

}  // namespace

Program generate(std::uint64_t seed) { return Generator(seed).run(); }

}  // namespace heddle::oracle::loops
