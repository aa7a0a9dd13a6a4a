// Loops that only repeat one atomic load become one call. Tests: 1 ==, 2 !=, 3 unsigned <.
// RUN: heddle-passes print %s | FileCheck %s
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

atomic_int flag, other;
atomic_uint level;
atomic_bool locked;

// CHECK-LABEL: @until_set(
// CHECK: @__heddle_atomic_await(ptr noundef @flag, i32 {{[0-9]+}}, i32 2, i64 noundef 0)
// CHECK-NOT: __heddle_loop
// CHECK: ret void
void until_set(void) {
  while (!flag) sched_yield();
}

// CHECK-LABEL: @until_turn(
// CHECK: @__heddle_atomic_await(ptr noundef @flag, i32 {{[0-9]+}}, i32 1, i64 noundef %
void until_turn(int ticket) {
  while (flag != ticket + 1) {
  }
}

// CHECK-LABEL: @until_room(
// CHECK: @__heddle_atomic_await(ptr noundef @level, i32 {{[0-9]+}}, i32 3, i64 noundef 5)
void until_room(void) {
  while (level > 4) {
  }
}

// CHECK-LABEL: @until_unlocked(
// CHECK: @__heddle_atomic_await(ptr noundef @locked,
void until_unlocked(void) {
  while (locked) {
  }
}

// CHECK-LABEL: @signed_test(
// CHECK-NOT: await
// CHECK: @__heddle_loop_round
void signed_test(void) {
  while (flag > 4) {
  }
}

// CHECK-LABEL: @two_loads(
// CHECK-NOT: await
// CHECK: @__heddle_loop_round
void two_loads(void) {
  while (flag != other) {
  }
}

// CHECK-LABEL: @moves_the_clock(
// CHECK-NOT: await
// CHECK: @__heddle_loop_round
void moves_the_clock(void) {
  while (!flag) usleep(1);
}

// CHECK-LABEL: @counts(
// CHECK-NOT: await
// CHECK: @__heddle_loop_limit
int counts(void) {
  int spins = 0;
  while (!flag) spins++;
  return spins;
}

// The subscript is checked once, before the wait.
// CHECK-LABEL: @until_own_slot(
// CHECK: @__heddle_bad_subscript
// CHECK: @__heddle_atomic_await
// CHECK-NOT: __heddle_loop
// CHECK: ret void
void until_own_slot(int me) {
  static atomic_int slots[4];
  while (!slots[me]) {
  }
}

// As in a loop over an element of std::array.
// CHECK-LABEL: @until_own_element(
// CHECK: @__heddle_broken_requirement
// CHECK: @__heddle_atomic_await
// CHECK-NOT: __heddle_loop
// CHECK: ret void
void __heddle_require(_Bool holds, const char* message);
void until_own_element(atomic_int* slots, int me) {
  do {
    __heddle_require(me < 4, "beyond the end");
  } while (!slots[me]);
}
