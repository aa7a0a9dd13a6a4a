//! What this crate asks of Heddle's runtime. `src/modes/loom/hooks.cpp` has the other side.

use std::ffi::c_void;
use std::sync::atomic::AtomicU32;

/// A bound that no model reaches.
pub const UNBOUNDED: u64 = u64::MAX;

#[repr(C)]
pub struct Bounds {
    pub threads: u64,
    pub branches: u64,
    pub permutations: u64,
    pub preemptions: u64,
    pub nanoseconds: u64,
}

#[repr(C)]
pub struct Text {
    pub bytes: *const u8,
    pub size: usize,
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Text {
            bytes: text.as_ptr(),
            size: text.len(),
        }
    }
}

#[repr(u32)]
pub enum Tracked {
    Arc,
    Allocation,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum CellStep {
    BeginRead,
    EndRead,
    BeginWrite,
    EndWrite,
}

pub type Routine = unsafe extern "C-unwind" fn(*mut c_void) -> *mut c_void;

extern "C" {
    /// Explores `routine`. Returns a null text, or the words for the failure that it found.
    pub fn __heddle_loom_model(
        bounds: &Bounds,
        logs: bool,
        routine: Routine,
        argument: *mut c_void,
    ) -> Text;
    pub fn __heddle_loom_refuse(message: Text) -> !;
    pub fn __heddle_loom_spawn(routine: Routine, argument: *mut c_void) -> usize;
    pub fn __heddle_loom_join(thread: usize);
    pub fn __heddle_loom_adopt(record: *const c_void);
    /// What the running thread has adopted, or null.
    pub fn __heddle_loom_record() -> *const c_void;
    fn __heddle_loom_new_cell() -> CellState;
    fn __heddle_loom_cell(state: CellState, step: CellStep) -> bool;
    fn __heddle_loom_allocate(size: usize, alignment: usize) -> *mut c_void;
    fn __heddle_loom_track(address: *const c_void, size: usize, what: Tracked);
    fn __heddle_loom_give(token: &AtomicU32);
    fn __heddle_loom_take(token: &AtomicU32);
}

/// Moves a value to memory that is never freed and is no leak. Sharing it needs no reference
/// count, whose updates the search would have to order.
pub fn immortal<T>(value: T) -> *mut T {
    // SAFETY: the runtime returns a fresh block of this size and alignment, or does not return.
    unsafe {
        let place = __heddle_loom_allocate(size_of::<T>(), align_of::<T>()).cast::<T>();
        place.write(value);
        place
    }
}

/// The heap block around these bytes must be freed before the execution ends.
pub fn track<T: ?Sized>(address: *const T, size: usize, what: Tracked) {
    // SAFETY: the runtime only notes the address.
    unsafe { __heddle_loom_track(address.cast(), size, what) }
}

/// The word that stands for a cell in the search for races. It lies elsewhere, since an access may
/// end after its cell has been moved or dropped.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct CellState(usize);

impl CellState {
    pub fn new() -> CellState {
        // SAFETY: it has no preconditions.
        unsafe { __heddle_loom_new_cell() }
    }

    /// Returns false if the access overlaps one that excludes it.
    pub fn step(self, step: CellStep) -> bool {
        // SAFETY: the word is never freed.
        unsafe { __heddle_loom_cell(self, step) }
    }
}

/// A permit for one wake-up, like the one behind `std::thread::park`.
#[derive(Debug, Default)]
pub struct Token(AtomicU32);

impl Token {
    pub fn give(&self) {
        // SAFETY: only these two functions touch the word.
        unsafe { __heddle_loom_give(&self.0) }
    }

    pub fn take(&self) {
        // SAFETY: as above.
        unsafe { __heddle_loom_take(&self.0) }
    }
}

pub fn either() -> bool {
    extern "C" {
        fn __heddle_choose(count: u32) -> u32;
    }
    // SAFETY: it has no preconditions.
    unsafe { __heddle_choose(2) == 1 }
}
