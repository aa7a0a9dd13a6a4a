// expect: assertion
// says: different mutexes
// expect: ok
// args: --allow lock-misuse
// The library may panic if threads wait on one condition with different mutexes at once.
use std::sync::{Condvar, Mutex};

fn main() {
    let condition = Condvar::new();
    let flags = [Mutex::new(false), Mutex::new(false)];
    std::thread::scope(|scope| {
        for flag in &flags {
            scope.spawn(|| {
                drop(
                    condition
                        .wait_while(flag.lock().unwrap(), |set| !*set)
                        .unwrap(),
                )
            });
        }
        for flag in &flags {
            *flag.lock().unwrap() = true;
        }
        condition.notify_all();
    });
}
