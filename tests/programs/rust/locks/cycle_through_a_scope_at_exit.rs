// expect: deadlock
// says: --allow lock-cycle-at-exit
// expect: ok
// args: --allow lock-cycle-at-exit
// expect: deadlock
// args: --entry behind_an_idle_member
// expect: ok
// args: --entry waiter_is_outside_the_scope
#![allow(dead_code)]
use std::sync::{Condvar, Mutex};
use std::thread::{scope, spawn};

static LOCK: Mutex<()> = Mutex::new(());

fn await_work() {
    let jobs = Mutex::new(0);
    drop(Condvar::new().wait_while(jobs.lock().unwrap(), |jobs| *jobs == 0));
}

fn behind_an_idle_member() {
    spawn(|| {
        let _guard = LOCK.lock();
        scope(|scope| {
            scope.spawn(await_work);
            scope.spawn(|| drop(LOCK.lock()));
            scope.spawn(await_work);
        });
    });
}

fn waiter_is_outside_the_scope() {
    spawn(|| {
        let _guard = LOCK.lock();
        scope(|scope| {
            scope.spawn(await_work);
            spawn(|| drop(LOCK.lock()));
        });
    });
}

fn main() {
    spawn(|| {
        let _guard = LOCK.lock();
        scope(|scope| drop(scope.spawn(|| drop(LOCK.lock()))));
    });
}
