//! Stands in for the test library's `main`. With `--list` it describes the tests, and with
//! `--exact NAME` it runs one on the main thread, as the library does under `--test-threads 1`.
//! `--nocapture` may follow, so that printing takes the locks of the real streams.
#![crate_type = "rlib"]
#![feature(test)]

extern crate test;

use std::any::Any;
use std::ffi::c_void;
use test::{ShouldPanic, TestDesc, TestDescAndFn, TestFn};

extern "C" {
    /// Pairs of a function and a goal that it may reach, up to a null pair.
    static __heddle_goals_by_function: [*const c_void; 2];

    fn __heddle_answer(text: *const u8, size: usize, status: i32) -> !;
    fn __heddle_test_begins(
        function: *const c_void,
        goals: *const [*const c_void; 2],
        should_panic: bool,
        captures: bool,
    );
    fn __heddle_test_ends();
    fn __heddle_test_fails(text: *const u8, size: usize, blames_panic: bool) -> !;
}

/// Prints for real and ends the process, with no check.
fn answer(text: &str, status: i32) -> ! {
    // SAFETY: the pointer and the length are one slice's.
    unsafe { __heddle_answer(text.as_ptr(), text.len(), status) }
}

fn fail(text: &str, blames_panic: bool) -> ! {
    // SAFETY: the pointer and the length are one slice's.
    unsafe { __heddle_test_fails(text.as_ptr(), text.len(), blames_panic) }
}

/// cargo/test_list.cpp reads this. Each field is its length, a colon, its text and a line break.
fn list(tests: &[&TestDescAndFn]) -> ! {
    let mut text = String::new();
    for TestDescAndFn { desc, testfn } in tests {
        let is_bench = matches!(testfn, TestFn::StaticBenchFn(_));
        let (panics, expected) = match desc.should_panic {
            ShouldPanic::No => ("returns", ""),
            ShouldPanic::Yes => ("panics", ""),
            ShouldPanic::YesWithMessage(expected) => ("panics", expected),
        };
        for field in [
            desc.name.as_slice(),
            if is_bench { "benchmark" } else { "test" },
            if desc.ignore { "ignored" } else { "wanted" },
            desc.ignore_message.unwrap_or(""),
            panics,
            expected,
        ] {
            text += &format!("{}:{field}\n", field.len());
        }
    }
    answer(&text, 0)
}

fn judge_panic(desc: &TestDesc, payload: &(dyn Any + Send)) {
    let ShouldPanic::YesWithMessage(expected) = desc.should_panic else {
        return;
    };
    let text = (payload.downcast_ref::<&str>().copied())
        .or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    if !text.is_some_and(|text| text.contains(expected)) {
        fail(
            &format!("a panic that lacks the expected {expected:?}"),
            true,
        );
    }
}

fn call(function: &TestFn) {
    let result = match function {
        TestFn::StaticTestFn(function) => function(),
        TestFn::StaticBenchFn(function) => test::bench::run_once(function),
        _ => Err("Heddle cannot call this kind of test".into()),
    };
    // An `Err` that the test returns has ended the execution already; this is an exit code.
    if let Err(reason) = result {
        fail(&reason, false);
    }
}

fn run(TestDescAndFn { desc, testfn }: &TestDescAndFn, captures: bool) {
    let address = match testfn {
        TestFn::StaticTestFn(function) => *function as *const c_void,
        TestFn::StaticBenchFn(function) => *function as *const c_void,
        _ => std::ptr::null(),
    };
    let should_panic = desc.should_panic != ShouldPanic::No;
    let goals = &raw const __heddle_goals_by_function;
    // SAFETY: the table is Heddle's own.
    unsafe { __heddle_test_begins(address, goals, should_panic, captures) };
    if !should_panic {
        return call(testfn);
    }
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| call(testfn))) {
        Ok(()) => {
            let TestDesc {
                source_file,
                start_line,
                ..
            } = desc;
            let text = format!("the test at {source_file}:{start_line} should panic, and in this execution it does not");
            fail(&text, false)
        }
        Err(payload) => judge_panic(desc, &*payload),
    }
    // SAFETY: it has no preconditions.
    unsafe { __heddle_test_ends() };
}

#[no_mangle]
pub fn __heddle_rust_test_main(tests: &[&TestDescAndFn]) {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match &arguments[..] {
        [flag] if flag == "--list" => list(tests),
        [flag, name, rest @ ..]
            if flag == "--exact" && rest.iter().all(|more| more == "--nocapture") =>
        {
            match tests.iter().find(|test| name == test.desc.name.as_slice()) {
                Some(test) => run(test, rest.is_empty()),
                None => answer(&format!("error: no test is named {name:?}\n"), 2),
            }
        }
        _ => answer(
            "error: this executable checks one test; give `--exact NAME`\n",
            2,
        ),
    }
}
