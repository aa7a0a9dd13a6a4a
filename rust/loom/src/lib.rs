//! Heddle's stand-in for the `loom` crate, which `cargo heddle --loom` puts in its place.
//!
//! It has loom's interface and no checker. The types are thin wrappers of those of `std`, whose
//! operations Heddle sees. See `docs/loom.md`.

pub mod alloc;
pub mod cell;
#[cfg(feature = "futures")]
pub mod future;
pub mod lazy_static;
mod local;
pub mod model;
mod runtime;
pub mod sync;
pub mod thread;

pub use model::model;

/// The default of [`model::Builder::max_threads`], which may be raised beyond it.
pub const MAX_THREADS: usize = 5;

/// Does nothing, since Heddle explores the whole of a model.
pub fn explore() {}

/// Does nothing, since Heddle explores the whole of a model.
pub fn stop_exploring() {}

/// Does nothing, since Heddle explores the whole of a model.
pub fn skip_branch() {}

pub mod hint {
    #[inline(always)]
    pub fn spin_loop() {
        std::thread::yield_now();
    }

    /// # Safety
    /// It must not be reached. Here that is checked.
    #[track_caller]
    pub unsafe fn unreachable_unchecked() -> ! {
        panic!("`unreachable_unchecked` was reached")
    }
}
