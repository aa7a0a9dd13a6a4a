// Every access to memory that could be shared reaches the runtime: none is merged or dropped.
// RUN: heddle-passes print %s -O3 | FileCheck %s
#include <stdarg.h>
#include <string.h>

int shared;
volatile short device;
long double wide;
static const int table[4] = {1, 2, 3, 4};
struct big {
  long words[8];
} big;

// CHECK-LABEL: @unused_load(
// CHECK: @__heddle_load4(ptr @shared)
void unused_load(void) { int ignored = shared; }

// CHECK-LABEL: @repeated(
// CHECK-COUNT-2: @__heddle_store4(ptr @shared,
// CHECK-COUNT-2: @__heddle_load4(ptr @shared)
int repeated(void) {
  shared = 1;
  shared = 2;
  return shared - shared;
}

// A load that the program skips must not be made.
// CHECK-LABEL: @conditional(
// CHECK-NOT: __heddle_load
// CHECK: [[CHOSEN:%[0-9]+]] = phi ptr [ @shared,
// CHECK: @__heddle_load4(ptr [[CHOSEN]])
int conditional(int wanted) {
  int local = 0;
  return *(wanted ? &shared : &local);
}

// CHECK-LABEL: @null_pointer(
// CHECK: @__heddle_store4(ptr null, i64 1,
// CHECK: ret void
void null_pointer(void) { *(int *)0 = 1; }

// CHECK-LABEL: @divide_by_zero(
// CHECK: sdiv i32
void divide_by_zero(int n) {
  int zero = 0;
  int ignored = n / zero;
}

// CHECK-LABEL: @broken_promise(
// CHECK: br i1
// CHECK: unreachable
void broken_promise(int n) {
  if (n) __builtin_unreachable();
}

// CHECK-LABEL: @other_kinds(
// CHECK: @__heddle_store_volatile(ptr @device, i64 2, i64 7,
// CHECK: @__heddle_load_bytes(ptr @wide, ptr %{{.*}}, i64 10)
// CHECK: @__heddle_store_bytes(ptr @wide, ptr %{{.*}}, i64 10,
// CHECK: @__heddle_copy_disjoint(ptr @big, ptr %0, i64 64)
// CHECK: @__heddle_fill(ptr %0, i64 0, i64 %1)
void other_kinds(struct big *other, size_t size) {
  device = 7;
  wide += 1;
  big = *other;
  memset(other, 0, size);
}

// CHECK-LABEL: @constant_in_bounds(
// CHECK-NOT: __heddle_load
// CHECK: ret i32 4
int constant_in_bounds(void) { return table[3]; }

// CHECK-LABEL: @constant_out_of_bounds(
// CHECK: @__heddle_load4(ptr getelementptr
int constant_out_of_bounds(void) {
  int i = 4;
  return table[i];
}

void take(struct big);
// CHECK-LABEL: @by_value(
// CHECK: @__heddle_load_bytes(ptr @big, ptr [[COPY:%.*]], i64 64)
// CHECK: @take(ptr {{.*}}byval{{.*}} [[COPY]])
void by_value(void) { take(big); }

// CHECK-LABEL: @variadic(
// CHECK: @__heddle_written(
// CHECK-NEXT: @llvm.va_start
// CHECK: @__heddle_copy(
void forward(va_list);
void variadic(int count, ...) {
  va_list first, second;
  va_start(first, count);
  va_copy(second, first);
  forward(second);
}

// CHECK-LABEL: @library_call(
// CHECK: call {{.*}}@strlen(
void library_call(const char *text) { size_t ignored = strlen(text); }
