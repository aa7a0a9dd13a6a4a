// expect: ok
// says: watchdog
// expect: assertion
// args: -- --cfg narrow
// says: attempt to add with overflow
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{hint, thread};

static READY: AtomicBool = AtomicBool::new(false);

fn main() {
    thread::spawn(|| READY.store(true, Relaxed));
    #[cfg(narrow)]
    let mut spins = 0u8;
    #[cfg(not(narrow))]
    let mut spins = 0u32;
    while !READY.load(Relaxed) {
        spins += 1;
        if spins > 100 {
            thread::yield_now();
        } else {
            hint::spin_loop();
        }
    }
}
