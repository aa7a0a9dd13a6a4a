; `how` is size | order << 8 | failure << 12 | update << 16 | weak << 24 | blind << 26.
; RUN: heddle-passes print %s | FileCheck %s

; CHECK-LABEL: @narrow(
; CHECK: @__heddle_atomic_load(ptr %p, i32 [[#0x4001101]])
; CHECK: @__heddle_atomic_store(ptr %p, i32 [[#0x1308]], i64 0)
; CHECK: @__heddle_atomic_update(ptr %p, i32 [[#0x4031402]], i64 65535)
; CHECK: @__heddle_atomic_update(ptr %p, i32 [[#0x40c1504]], i64 [[#0x3f800000]])
; CHECK: @__heddle_atomic_compare_exchange(ptr %p, i32 [[#0x1002404]], i64 1, i64 2)
; CHECK-NEXT: @__heddle_fence(i32 2)
; CHECK-NEXT: @__heddle_compiler_fence()
; CHECK-NEXT: ret void
define void @narrow(ptr %p) {
  %a = load atomic i8, ptr %p unordered, align 1
  store atomic ptr null, ptr %p release, align 8
  %b = atomicrmw sub ptr %p, i16 -1 acq_rel
  %c = atomicrmw fadd ptr %p, float 1.0 seq_cst
  %d = cmpxchg weak ptr %p, i32 1, i32 2 acq_rel acquire
  fence acquire
  fence syncscope("singlethread") seq_cst
  ret void
}

; CHECK-LABEL: @wide(
; CHECK: store i128 2, ptr [[VALUES:%[0-9]+]]
; CHECK: store i128 1, ptr
; CHECK: @__heddle_atomic_wide(ptr %p, i32 [[#0x1510]], i32 3, ptr [[VALUES]])
define void @wide(ptr %p) {
  %a = cmpxchg ptr %p, i128 1, i128 2 seq_cst monotonic
  ret void
}

; CHECK-LABEL: @library(
; CHECK: @__heddle_atomic_load(ptr %p, i32 [[#0x1208]])
; CHECK: @__heddle_store8(ptr %out,
; CHECK: @__atomic_load(i64 24,
declare void @__atomic_load(i64, ptr, ptr, i32)
define void @library(ptr %p, ptr %out) {
  call void @__atomic_load(i64 8, ptr %p, ptr %out, i32 2)
  call void @__atomic_load(i64 24, ptr %p, ptr %out, i32 2)
  ret void
}

; CHECK-LABEL: @masked(
; CHECK-COUNT-2: @__heddle_store4(
; CHECK-NOT: call{{.*}}llvm.masked
define void @masked(ptr %p, <2 x i1> %mask) {
  call void @llvm.masked.store.v2i32.p0(<2 x i32> zeroinitializer, ptr align 4 %p, <2 x i1> %mask)
  ret void
}

; CHECK-LABEL: @unknown(
; CHECK-COUNT-4: call void @__heddle_unsupported(
; CHECK-NEXT: ret void
define void @unknown(ptr %p, ptr addrspace(256) %segment) {
  %a = atomicrmw uinc_wrap ptr %p, i32 1 seq_cst
  %b = load atomic i256, ptr %p seq_cst, align 32
  %c = call i64 @llvm.readcyclecounter()
  %d = load i32, ptr addrspace(256) %segment
  ret void
}
