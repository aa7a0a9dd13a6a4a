// REQUIRES: rust
// RUN: heddle-passes print %s -O > %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=UPDATE < %t.ll
// RUN: FileCheck %s --check-prefix=BACKOFF < %t.ll
// RUN: FileCheck %s --check-prefix=NARROW < %t.ll
// RUN: FileCheck %s --check-prefix=STORES < %t.ll
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};

// CHECK-LABEL: @waits(
// CHECK-NEXT: @__heddle_atomic_await(ptr noundef %0, i32 [[#0x1201]], i32 2, i64 noundef 0)
#[no_mangle]
fn waits(flag: &AtomicBool) {
    while !flag.load(Acquire) {
        std::hint::spin_loop();
        std::thread::yield_now();
    }
}

// UPDATE-LABEL: @updates(
// UPDATE: @__heddle_atomic_compare_exchange(ptr %0, i32 [[#0x2408]],
#[no_mangle]
fn updates(word: &AtomicUsize) {
    let _ = word.fetch_update(AcqRel, Acquire, |old| old.checked_mul(2));
}

// BACKOFF-LABEL: @backs_off(
// BACKOFF-NOT: @__heddle_loop_round({{.*}}, ptr %{{[0-9]+}})
// BACKOFF: @__heddle_loop_round({{.*}}, i64 0, i64 0, ptr null)
#[no_mangle]
fn backs_off(flag: &AtomicBool) {
    let mut step = 0u32;
    while flag.swap(true, Acquire) {
        for _ in 0..step.min(6) {
            std::hint::spin_loop();
        }
        step += 1;
    }
}

// A narrow counter can really overflow while the thread waits.
// NARROW-LABEL: @counts_in_a_byte(
// NARROW: @__heddle_loop_round({{.*}}, i64 0, i64 0, ptr %{{[0-9]+}})
#[no_mangle]
fn counts_in_a_byte(flag: &AtomicBool) {
    let mut spins = 0u8;
    while flag.load(Acquire) {
        std::hint::spin_loop();
        spins += 1;
    }
}

// STORES-LABEL: @stores_twice(
// STORES-COUNT-2: @__heddle_store1(ptr %0,
#[no_mangle]
fn stores_twice(byte: &mut u8) {
    *byte = 1;
    *byte = 2;
}
