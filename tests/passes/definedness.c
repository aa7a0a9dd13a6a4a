// RUN: heddle-passes print %s | FileCheck %s --implicit-check-not='call void @__heddle_uninit' \
// RUN:   --implicit-check-not=' undef' --implicit-check-not=' poison'
#include <stdatomic.h>

int from, to;
atomic_int flag;
void use(int);
struct padded {
  char tag;
  int value;
};
void use_padded(struct padded);

// CHECK-LABEL: @copies(
// CHECK: [[LOADED:%[0-9]+]] = call { i64, i64 } @__heddle_load4(ptr @from)
// CHECK: [[MASK:%[0-9]+]] = extractvalue { i64, i64 } [[LOADED]], 1
// CHECK: @__heddle_store4(ptr @to, i64 %{{[0-9]+}}, i64 [[MASK]])
void copies(void) { to = from; }

// CHECK-LABEL: @stores_zero_but_says_so(
// CHECK: @__heddle_store4(ptr @to, i64 0, i64 15)
void stores_zero_but_says_so(void) {
  int never;
  to = never + 0;
}

// CHECK-LABEL: @branches(
// CHECK: call void @__heddle_uninitialised()
void branches(void) {
  if (from > 1) to = 1;
}

// CHECK-LABEL: @sometimes_set(
// CHECK: phi i64 [ 0, %{{.*}} ], [ 15, %{{.*}} ]
// CHECK: call void @__heddle_uninitialised()
void sometimes_set(int set) {
  int local;
  if (set) local = 1;
  use(local);
}

// CHECK-LABEL: @field_never_set(
// CHECK: call void @__heddle_uninitialised()
void field_never_set(void) {
  struct padded local;
  local.tag = 1;
  flag = local.value;
}

// CHECK-LABEL: @address(
// CHECK-COUNT-2: call void @__heddle_uninitialised()
void address(int* base) { base[from] = 0; }

// CHECK-LABEL: @divisor(
// CHECK: call void @__heddle_uninitialised()
void divisor(void) { to = 1 / from; }

// CHECK-LABEL: @padding(
void padding(void) {
  struct padded local;
  local.tag = 1;
  local.value = 2;
  use_padded(local);
}

// CHECK-LABEL: @bit_fields(
void bit_fields(void) {
  struct {
    unsigned low : 3, middle : 9, high : 20;
  } bits;
  bits.middle = 5;
  use(bits.middle);
}

// CHECK-LABEL: @returns(
// CHECK: store i64 15, ptr getelementptr (i8, ptr @__heddle_state, i64 24)
// CHECK-NEXT: ret i32 0
int returns(void) {
  int never;
  return never;
}

// CHECK-LABEL: @receives(
// CHECK: store i64 0, ptr getelementptr (i8, ptr @__heddle_state, i64 24)
// CHECK-NEXT: call i32 %0()
// CHECK-NEXT: [[MASK:%[0-9]+]] = load i64, ptr getelementptr (i8, ptr @__heddle_state, i64 24)
// CHECK: @__heddle_store4(ptr @to, i64 %{{[0-9]+}}, i64 [[MASK]])
void receives(int (*function)(void)) { to = function(); }

// CHECK-LABEL: @needs_no_mask(
// CHECK-NOT: extractvalue
// CHECK: ret void
void needs_no_mask(void) { int ignored = from * 2; }
