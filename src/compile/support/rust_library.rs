//! Stands in for a few functions of the standard library. It is compiled and cached with the
//! instrumented library.
#![crate_type = "rlib"]

use std::fmt::{self, Write};
use std::panic::PanicHookInfo;
use std::sync::{Barrier, Mutex};
use std::time::Instant;

extern "C" {
    fn write(descriptor: i32, bytes: *const u8, count: usize) -> isize;
    fn __heddle_panic_says(text: *const u8, size: usize);
    fn __heddle_main_returns_error(text: *const u8, size: usize) -> !;
    fn __heddle_pass_barrier(word: *const usize, parties: usize) -> bool;
    fn __heddle_print_begins(stream: u8) -> u8;
    fn __heddle_print_needs_lock(stream: u8) -> bool;
    fn __heddle_print_ends(stream: u8);
    fn __heddle_channel_takes_token() -> bool;
    fn __heddle_channel_blocks();
    fn __heddle_channel_times_out(local: *const ());
}

struct Output;

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // SAFETY: the pointer and the length are one slice's. Heddle's `write` takes all of it.
        unsafe { write(1, text.as_ptr(), text.len()) };
        Ok(())
    }
}

// The streams, as runtime/shims/rust/printing.cpp numbers them.
const STDOUT: u8 = 0;
const STDERR: u8 = 1;

/// Stands for the lock of the buffer in which the test library collects a test's output.
static CAPTURE: Mutex<()> = Mutex::new(());

/// A print that is under way on a stream. Formatting may panic, so it ends when this is dropped.
struct Printing(u8);

impl Drop for Printing {
    fn drop(&mut self) {
        // SAFETY: the number came from the runtime.
        unsafe { __heddle_print_ends(self.0) }
    }
}

/// Takes the stream's lock only if the runtime has found that it can matter.
fn print(stream: u8, arguments: fmt::Arguments<'_>) {
    // SAFETY: the number is a stream's.
    let printing = Printing(unsafe { __heddle_print_begins(stream) });
    // SAFETY: the number came from the runtime.
    let result = if unsafe { __heddle_print_needs_lock(printing.0) } {
        let _guards = match printing.0 {
            STDOUT => (Some(std::io::stdout().lock()), None, None),
            STDERR => (None, Some(std::io::stderr().lock()), None),
            _ => (None, None, Some(CAPTURE.lock())),
        };
        fmt::write(&mut Output, arguments)
    } else {
        fmt::write(&mut Output, arguments)
    };
    result.expect("a formatting trait implementation returned an error");
}

#[no_mangle]
pub fn __heddle_rust_print(arguments: fmt::Arguments<'_>) {
    print(STDOUT, arguments);
}

#[no_mangle]
pub fn __heddle_rust_eprint(arguments: fmt::Arguments<'_>) {
    print(STDERR, arguments);
}

#[no_mangle]
pub fn __heddle_rust_panic_hook(panic: &PanicHookInfo<'_>) {
    let payload = panic.payload();
    let text = (payload.downcast_ref::<&str>().copied())
        .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("Box<dyn Any>");
    // SAFETY: the pointer and the length are one slice's.
    unsafe { __heddle_panic_says(text.as_ptr(), text.len()) };
    if let Some(place) = panic.location() {
        let _ = writeln!(Output, "panicked at {place}:\n{text}");
    }
}

/// The library prints in this way only the `Err` that `main` returns.
#[no_mangle]
pub fn __heddle_rust_main_error(arguments: fmt::Arguments<'_>) {
    let line = fmt::format(arguments);
    let text = line.strip_prefix("Error: ").unwrap_or(&line).trim_end();
    // SAFETY: the pointer and the length are one slice's.
    unsafe { __heddle_main_returns_error(text.as_ptr(), text.len()) }
}

/// The number of threads is private, so a sample shows which word has it. Another one, which starts
/// with four zero bytes, counts the arrivals.
#[no_mangle]
pub fn __heddle_rust_barrier_wait(barrier: &Barrier) -> bool {
    const MARK: usize = 0x5eed_5eed_5eed;
    static SAMPLE: Barrier = Barrier::new(MARK);
    let sample = std::hint::black_box(std::ptr::from_ref(&SAMPLE)).cast::<usize>();
    let words = std::ptr::from_ref(barrier).cast::<usize>();
    // SAFETY: one word of the sample is the mark, and the same word of a barrier never changes.
    unsafe {
        let mut index = 0;
        while *sample.add(index) != MARK {
            index += 1;
        }
        __heddle_pass_barrier(words.add(usize::from(index == 0)), *words.add(index))
    }
}

/// Called in place of a channel's wait. The caller then looks at its queue and its deadline again.
#[no_mangle]
pub fn __heddle_rust_channel_wait(deadline: &Option<Instant>) {
    // SAFETY: it has no preconditions.
    if unsafe { __heddle_channel_takes_token() } {
        std::thread::park(); // this one never blocks
    }
    if let Some(end) = deadline {
        // SAFETY: the runtime only reads the seconds and the nanoseconds.
        unsafe { __heddle_channel_times_out(std::ptr::from_ref(end).cast()) };
    } else {
        // SAFETY: it has no preconditions.
        unsafe { __heddle_channel_blocks() };
    }
}
