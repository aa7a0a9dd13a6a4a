// expect: ok
// Loops whose rounds write, count or back off, and still come back to the same state.
use std::sync::atomic::{AtomicBool, Ordering::*};
use std::thread;
use std::time::Duration;

#[path = "../parts/support.rs"]
mod support;

static READY: AtomicBool = AtomicBool::new(false);

fn prints_its_count() {
    let mut spins = 0u64;
    while !READY.load(Acquire) {
        spins += 1;
    }
    println!("{spins} spins");
}

fn sleeps_longer() {
    let mut delay = 1;
    while !READY.load(Acquire) {
        thread::sleep(Duration::from_micros(delay));
        delay = (delay * 2).min(1000);
    }
}

fn gives_up() {
    for _ in 0..50_000_000 {
        if READY.load(Acquire) {
            return;
        }
    }
}

fn wakes_itself() {
    while !READY.load(Acquire) {
        thread::current().unpark();
        thread::park();
    }
}

fn main() {
    thread::spawn(|| READY.store(true, Release));
    support::each_of(&[prints_its_count, sleeps_longer, gives_up, wakes_itself]);
}
