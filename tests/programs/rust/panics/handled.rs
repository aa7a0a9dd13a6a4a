// expect: ok
// omits: thread-panic
// expect: ok
// args: --entry every_execution_panics_on_purpose
// omits: thread-panic
use std::panic::{catch_unwind, panic_any, resume_unwind};
use std::sync::Mutex;
use std::thread;

#[path = "../parts/support.rs"]
mod support;

fn payload_comes_from_join() {
    let payload = thread::spawn(|| panic_any(7u8)).join().unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&7u8));
}

fn scope_is_caught() {
    assert!(catch_unwind(|| thread::scope(|scope| drop(scope.spawn(|| panic!())))).is_err());
}

fn scoped_thread_is_joined() {
    thread::scope(|scope| assert!(scope.spawn(|| resume_unwind(Box::new(()))).join().is_err()));
}

fn poison_tells_of_it() {
    static LOCK: Mutex<()> = Mutex::new(());
    let _ = thread::spawn(|| {
        let _guard = LOCK.lock();
        unreachable!()
    })
    .join();
    assert!(LOCK.is_poisoned());
}

fn poison_of_a_moved_lock_tells_of_it() {
    let lock = Mutex::new(None::<u8>);
    thread::scope(|scope| drop(scope.spawn(|| lock.lock().unwrap().unwrap()).join()));
    assert!(lock.into_inner().is_err());
}

fn pool_reports_what_it_catches() {
    let job = || None::<u8>.unwrap();
    let worker = thread::spawn(move || catch_unwind(job).is_err());
    assert!(worker.join().unwrap());
}

fn main_thread_ignores_its_own() {
    let _ = catch_unwind(|| assert!(thread::spawn(|| None::<u8>.unwrap()).join().is_ok()));
}

/// Either worker may take the job.
fn every_execution_panics_on_purpose() {
    static JOB: Mutex<Option<fn()>> = Mutex::new(Some(|| panic!("on purpose")));
    let work = || {
        let job = JOB.lock().unwrap().take();
        job.inspect(|job| job());
    };
    let first = thread::spawn(work);
    thread::spawn(work);
    let _ = first.join();
}

fn only_the_panicking_thread_is_panicking() {
    struct Witness;
    impl Drop for Witness {
        fn drop(&mut self) {
            assert!(thread::panicking());
        }
    }
    let worker = thread::spawn(|| (Witness, None::<u8>.unwrap()).1);
    assert!(!thread::panicking());
    let _ = thread::spawn(|| {}).join();
    assert!(worker.join().is_err());
}

fn main() {
    support::each_of(&[
        payload_comes_from_join,
        scope_is_caught,
        scoped_thread_is_joined,
        poison_tells_of_it,
        poison_of_a_moved_lock_tells_of_it,
        pool_reports_what_it_catches,
        main_thread_ignores_its_own,
        only_the_panicking_thread_is_panicking,
    ]);
}
