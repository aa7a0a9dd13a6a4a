// expect: ok
// omits: thread-panic
// omits: ssum
use std::collections::HashMap;
use std::sync::{mpsc, Mutex};
use std::thread::{spawn, JoinHandle, Result};

#[path = "../parts/support.rs"]
mod support;

fn work() -> u32 {
    assert!(std::thread::panicking(), "worker fails");
    1
}

fn kept() -> Vec<Result<u32>> {
    let mut results = Vec::new();
    results.push(spawn(work).join());
    results
}

struct Outcome {
    result: Result<u32>,
}

fn outcome() -> Box<Outcome> {
    let result = spawn(work).join();
    Box::new(Outcome { result })
}

fn main() {
    support::each_of(&[
        || assert!(matches!(spawn(work).join(), Err(_))),
        || assert_eq!(spawn(work).join().unwrap_or(7), 7),
        || assert_eq!(spawn(work).join().unwrap_or_else(|_| 7), 7),
        || assert_eq!(spawn(work).join().map_err(|_| 7), Err(7)),
        || drop(spawn(work).join().map_err(|_| eprintln!("failed"))),
        || {
            if let Err(error) = spawn(work).join() {
                eprintln!("{error:?}");
            }
        },
        || {
            let mut failed = false;
            match spawn(work).join() {
                Ok(_) => {}
                Err(_) => failed = true,
            }
            assert!(failed);
        },
        || {
            let mut failures = 0;
            let _ = spawn(work).join().map_err(|_| failures += 1);
            assert_eq!(failures, 1);
        },
        || {
            let results = [spawn(work)].into_iter().map(JoinHandle::join);
            assert_eq!(results.filter(Result::is_err).count(), 1);
        },
        || {
            let results = [spawn(work)].into_iter().map(|each| each.join());
            assert!(results.collect::<Result<Vec<_>>>().is_err());
        },
        || {
            let Ok(_) = spawn(work).join() else { return };
            unreachable!()
        },
        || assert!(kept()[0].is_err()),
        || assert!(matches!(kept()[..], [Err(_)])),
        || assert!(matches!(kept().iter().next(), Some(Err(_)))),
        || assert_eq!(kept().into_iter().flatten().count(), 0),
        || assert_eq!(kept().iter().flatten().count(), 0),
        || assert_eq!(kept().into_iter().filter_map(Result::ok).count(), 0),
        || assert!(kept().into_iter().sum::<Result<u32>>().is_err()),
        || assert!(kept().iter().any(|each| matches!(each, Err(_)))),
        || println!("{:?}", kept()),
        || {
            let mut failures = 0;
            for result in kept() {
                if let Err(_) = result {
                    failures += 1;
                }
            }
            assert_eq!(failures, 1);
        },
        || assert!(matches!(outcome().result, Err(_))),
        || {
            let by_name = HashMap::from([("worker", spawn(work).join())]);
            assert!(matches!(by_name["worker"], Err(_)));
        },
        || {
            static LAST: Mutex<Option<Result<u32>>> = Mutex::new(None);
            *LAST.lock().unwrap() = Some(spawn(work).join());
            assert!(matches!(*LAST.lock().unwrap(), Some(Err(_))));
        },
        || {
            let mut slot = Ok(0);
            let mut fill = || slot = spawn(work).join();
            fill();
            assert!(matches!(slot, Err(_)));
        },
        || {
            let finish: Box<dyn Fn() -> Result<u32>> = Box::new(|| spawn(work).join());
            assert!(matches!(finish(), Err(_)));
        },
        || {
            let (sender, receiver) = mpsc::channel();
            spawn(move || sender.send(std::panic::catch_unwind(work)).unwrap());
            assert!(matches!(receiver.recv(), Ok(Err(_))));
        },
        || {
            struct Checks(Result<u32>);
            impl Drop for Checks {
                fn drop(&mut self) {
                    assert!(self.0.is_err());
                }
            }
            let _checks = Checks(spawn(work).join());
        },
    ]);
}
