// expect: assertion
// args: --entry pushed
// says: a panic whose result is never tested: worker fails
// expect: ok
// args: --entry pushed --allow thread-panic
// expect: assertion
// args: --entry kept_in_a_struct
// says: worker fails
// expect: assertion
// args: --entry kept_behind_a_lock
// says: worker fails
// expect: assertion
// args: --entry another_is_tested
// says: worker fails
// expect: assertion
// args: --entry iterated
// says: worker fails
// expect: assertion
// args: --entry counted
// says: worker fails
// expect: assertion
// args: --entry arms_are_empty
// says: worker fails
// expect: assertion
// args: --entry arms_only_drop
// says: worker fails
// expect: assertion
// args: --entry fallback_is_empty
// says: worker fails
// expect: assertion
// args: --entry error_is_converted
// says: worker fails
// expect: assertion
// args: --entry error_is_formatted
// says: worker fails
#![allow(dead_code)]
use std::sync::Mutex;
use std::thread::{spawn, Result};

fn work() {
    assert!(std::thread::panicking(), "worker fails");
}

fn pushed() {
    let mut results = Vec::new();
    for handle in [spawn(work)] {
        results.push(handle.join());
    }
    assert_eq!(results.len(), 1);
}

fn kept_in_a_struct() {
    struct Pool {
        last: Option<Result<()>>,
    }
    fn finish(pool: &mut Pool) {
        pool.last = Some(spawn(work).join());
    }
    finish(&mut Pool { last: None });
}

fn kept_behind_a_lock() {
    static RESULTS: Mutex<Vec<Result<()>>> = Mutex::new(Vec::new());
    RESULTS.lock().unwrap().push(spawn(work).join());
}

fn another_is_tested() {
    let mut results = Vec::new();
    results.push(spawn(work).join());
    spawn(|| {}).join().unwrap();
}

fn iterated() {
    let results = vec![spawn(work).join()];
    for result in results {
        let _ = result;
    }
}

fn counted() {
    assert_eq!([spawn(work)].into_iter().map(|each| each.join()).count(), 1);
}

fn arms_are_empty() {
    for handle in [spawn(work)] {
        match handle.join() {
            Ok(_) => {}
            Err(_) => {}
        }
    }
}

fn arms_only_drop() {
    match spawn(|| (work(), String::new())).join() {
        Ok(_value) => {}
        Err(_payload) => {}
    }
}

fn fallback_is_empty() {
    spawn(work).join().unwrap_or_else(|_| ());
}

fn error_is_converted() {
    let _ = spawn(work).join().map_err(|_| "failed".to_string());
}

fn error_is_formatted() {
    let _ = spawn(work).join().map_err(|error| format!("{error:?}"));
}

fn main() {}
