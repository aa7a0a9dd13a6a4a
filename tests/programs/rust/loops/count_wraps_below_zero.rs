// expect: assertion
// The count cannot overflow, but a difference from it wraps round.
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

static READY: AtomicBool = AtomicBool::new(false);

fn main() {
    thread::spawn(|| READY.store(true, Relaxed));
    let mut spins = 0u32;
    while !READY.load(Relaxed) {
        assert!(spins.wrapping_sub(10) >= 3);
        spins += 1;
    }
}
