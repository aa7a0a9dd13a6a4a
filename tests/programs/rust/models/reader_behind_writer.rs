// expect: ok
// `try_read` fails while a writer waits, though only readers hold the lock.
#[path = "../parts/outcome.rs"]
mod outcome;

use std::{sync::RwLock, thread, time::Duration};

static LOCK: RwLock<i32> = RwLock::new(0);

fn main() {
    let first = LOCK.read().unwrap();
    let writer = thread::spawn(|| *LOCK.write().unwrap() += 1);
    thread::sleep(Duration::from_millis(2));
    let is_admitted = LOCK.try_read().is_ok();
    drop(first);
    writer.join().unwrap();
    outcome::outcome(is_admitted);
}
