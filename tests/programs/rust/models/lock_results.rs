// expect: ok
// What locks, condition variables and once cells answer, poisoned or not.
use std::panic::catch_unwind;
use std::sync::{Barrier, Condvar, Mutex, Once, OnceLock, RwLock, TryLockError};
use std::thread::scope;
use std::time::Duration;

#[path = "../parts/outcome.rs"]
mod outcome;

fn poison() -> String {
    let (mutex, shared, once) = (Mutex::new(0), RwLock::new(0), Once::new());
    let fails = || {
        let _guards = (mutex.lock(), shared.read());
        once.call_once(|| panic!("on purpose"));
    };
    let failed = scope(|scope| scope.spawn(fails).join().is_err());
    let tried = matches!(mutex.try_lock(), Err(TryLockError::Poisoned(_)));
    let refuses = catch_unwind(|| once.call_once(|| {})).is_err();
    let mut forced = false;
    once.call_once_force(|state| forced = state.is_poisoned());
    mutex.clear_poison();
    format!(
        "{:?}",
        [
            failed,
            tried,
            shared.is_poisoned(),
            refuses,
            forced,
            mutex.lock().is_ok()
        ]
    )
}

fn attempts() -> String {
    let shared = RwLock::new(0);
    let reading = shared.read();
    let beside_reader = (shared.try_read().is_ok(), shared.try_write().is_ok());
    drop(reading);
    let _writing = shared.write();
    format!("{beside_reader:?} {}", shared.try_read().is_ok())
}

fn waits() -> String {
    let (mutex, changed) = (Mutex::new(()), Condvar::new());
    changed.notify_one();
    let wait = changed.wait_timeout(mutex.lock().unwrap(), Duration::from_millis(1));
    let timed_out = wait.unwrap().1.timed_out();
    let (barrier, cell) = (Barrier::new(2), OnceLock::new());
    let meet = || (barrier.wait().is_leader(), cell.set(()).is_ok());
    let met = scope(|scope| {
        let other = scope.spawn(meet);
        [meet(), other.join().unwrap()]
    });
    format!("{timed_out} {met:?} {}", Barrier::new(0).wait().is_leader())
}

fn main() {
    outcome::outcome([poison(), attempts(), waits()].join(" "));
}
