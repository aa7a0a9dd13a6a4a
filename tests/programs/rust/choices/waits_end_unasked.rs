// expect: ok
// omits: spurious
// expect: assertion
// args: -- --cfg condition_once
// expect: assertion
// args: -- --cfg park_once
// Both `Condvar::wait` and `park` may return for no reason.
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex};
use std::thread;

static READY: Mutex<bool> = Mutex::new(false);
static CHANGED: Condvar = Condvar::new();
static DONE: AtomicBool = AtomicBool::new(false);

fn main() {
    let main = thread::current();
    let producer = thread::spawn(move || {
        *READY.lock().unwrap() = true;
        CHANGED.notify_one();
        DONE.store(true, SeqCst);
        main.unpark();
    });
    let mut ready = READY.lock().unwrap();
    while !*ready {
        ready = CHANGED.wait(ready).unwrap();
        assert!(*ready || !cfg!(condition_once));
    }
    drop(ready);
    while !DONE.load(SeqCst) {
        thread::park();
        assert!(DONE.load(SeqCst) || !cfg!(park_once));
    }
    producer.join().unwrap();
}
