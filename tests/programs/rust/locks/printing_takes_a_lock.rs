// expect: ok
// executions: 1
// expect: deadlock
// args: --entry stream_is_held_across_a_join
// expect: deadlock
// args: --entry display_locks_in_the_other_order
// expect: race
// args: --entry printing_hides_no_race
// expect: ok
// args: --entry stream_guards_what_is_printed
use std::fmt;
use std::io::{stderr, stdout, Write};
use std::sync::Mutex;
use std::thread::{scope, spawn};

static mut SHARED: u32 = 0;

struct Locking(Mutex<u32>);

impl fmt::Display for Locking {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.lock().unwrap().fmt(out)
    }
}

fn stream_is_held_across_a_join() {
    let _held = stderr().lock();
    spawn(|| dbg!(1)).join().unwrap();
}

fn display_locks_in_the_other_order() {
    let value = Locking(Mutex::new(0));
    scope(|scope| {
        scope.spawn(|| println!("{value}"));
        let guard = value.0.lock().unwrap();
        println!("{guard}");
    });
}

fn printing_hides_no_race() {
    scope(|scope| {
        scope.spawn(|| {
            println!("before");
            unsafe { SHARED = 1 };
        });
        unsafe { SHARED = 2 };
        println!("after");
    });
}

fn stream_guards_what_is_printed() {
    scope(|scope| {
        scope.spawn(|| println!("{}", unsafe { &*&raw const SHARED }));
        let _held = stdout().lock();
        unsafe { SHARED = 1 };
        println!("the lock is reentrant");
    });
}

/// No hold of a stream overlaps another thread's print on it, so the prints need no order.
fn main() {
    writeln!(stdout().lock(), "start").unwrap();
    let errors = stderr().lock();
    scope(|scope| {
        for index in 0..3 {
            scope.spawn(move || println!("worker {index}"));
        }
    });
    drop(errors);
    println!("{}", Locking(Mutex::new(0)));
    writeln!(stdout(), "end").unwrap();
}
