// Which registers are part of a loop's state, and which one is its counter.
// RUN: heddle-passes print %s | FileCheck %s
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

atomic_int a, b;
int plain;
void park(void);

// CHECK-LABEL: @computes(
// CHECK-NOT: __heddle_loop_round
// CHECK: @__heddle_loop_limit(
// CHECK-NOT: __heddle_loop_round
void computes(int* link) {
  while (link) link = *(int**)link;
}

// With no register to change, even a loop over plain memory may be waiting.
// CHECK-LABEL: @polls_plain_memory(
// CHECK: @__heddle_loop_round(
void polls_plain_memory(void) {
  while (plain) {
  }
}

// CHECK-LABEL: @no_registers(
// CHECK-DAG: [[MARK:%[0-9]+]] = load i64, ptr @__heddle_state
// CHECK-DAG: @__heddle_loop_round(ptr %{{[0-9]+}}, i64 [[MARK]], i64 0, i64 0, ptr null)
// CHECK-DAG: @__heddle_loop_limit(i64 %{{[0-9]+}}, i64 [[MARK]], i32 0)
void no_registers(void) {
  while (a || b) {
  }
}

// CHECK-LABEL: @remembers(
// CHECK-DAG: [[LAST:%[.0-9a-z]+]] = phi i32
// CHECK-DAG: [[BEFORE:%[0-9]+]] = zext i32 [[LAST]] to i64
// CHECK-DAG: @__heddle_loop_round({{.*}}, i64 [[BEFORE]], i64 %{{[0-9]+}}, ptr null)
void remembers(void) {
  int last = 0;
  while (b != last) last = a;
}

// The delay is left out of the state.
// CHECK-LABEL: @sleeps_longer(
// CHECK: @__heddle_loop_round({{.*}}, i64 0, i64 0, ptr null)
void sleeps_longer(void) {
  for (unsigned delay = 1; a; delay *= 2) usleep(delay);
}

// The outer loop is idle whatever `spins` is. The inner one only counts, and never waits.
// CHECK-LABEL: @spins_then_yields(
// CHECK: @__heddle_loop_round({{.*}}, i64 0, i64 0, ptr null)
// CHECK-NOT: __heddle_loop_round
void spins_then_yields(void) {
  for (int spins = 0; a;) {
    if (spins++ < 6) {
      for (int i = 0; i < 1 << spins; i++) __asm__ volatile("");
    } else {
      sched_yield();
    }
  }
}

// CHECK-LABEL: @spins_then_parks(
// CHECK: @__heddle_loop_round({{.*}}, i64 0, i64 0, ptr %
void spins_then_parks(void) {
  for (int spins = 0; a; spins++) {
    if (spins > 100) park();
    sched_yield();
  }
}

// CHECK-LABEL: @gives_up(
// CHECK: @__heddle_loop_round({{.*}}, i64 0, i64 0, ptr %
void gives_up(void) {
  for (int tries = 0; tries < 3 && a; tries++) {
  }
}

// CHECK-LABEL: @returns_its_count(
// CHECK-NOT: __heddle_loop_round
int returns_its_count(void) {
  int spins = 0;
  for (; a; spins++) sched_yield();
  return spins;
}

// The count chooses, through a branch that only passes time, what is stored.
// CHECK-LABEL: @count_leaks_through_control(
// CHECK: @__heddle_loop_round({{.*}}, i64 0, i64 0, ptr %
void count_leaks_through_control(void) {
  for (int spins = 0; a; spins++) {
    int slow = 0;
    if (spins > 3) {
      slow = 1;
      sched_yield();
    }
    plain = slow;
  }
}

// CHECK-LABEL: @only_counts(
// CHECK-NOT: __heddle_loop_round
// CHECK: @__heddle_loop_limit({{.*}}, i32 1)
// CHECK-NOT: __heddle_loop_round
void only_counts(void) {
  for (int i = 0; i < 10; i++) a++;
}

// CHECK-LABEL: @irreducible(
// CHECK-DAG: @__heddle_loop_round(
// CHECK-DAG: @__heddle_loop_limit(
void irreducible(int start) {
  switch (start) {
    do {
      case 0:
        park();
      case 1:
        park();
    } while (a);
  }
}

// CHECK-LABEL: @computed_goto(
// CHECK-DAG: @__heddle_loop_round(
// CHECK-DAG: @__heddle_loop_limit(
void computed_goto(void) {
  static void* const next[] = {&&again, &&done};
again:
  goto* next[a];
done:;
}
