//! Uses the generic and inline parts of the standard library that have models, so that
//! libraries/rust_census.cpp can see whether they are recognised. It is never run.
use std::sync::{Mutex, RwLock};
use std::thread;

fn main() {
    let mutex = Mutex::new(());
    drop(mutex.lock());
    drop(mutex.try_lock());
    let shared = RwLock::new(());
    drop(shared.read());
    drop(shared.try_read());
    drop(shared.write());
    drop(shared.try_write());
    thread::scope(|scope| drop(scope.spawn(|| thread::current().unpark()).join()));
}
