//! `Notify`, which wakes a single waiting thread.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::runtime::{self, Token};

const IS_WAITING: u8 = 1;
const HAS_WOKEN_SPURIOUSLY: u8 = 2;

/// Wakes one waiting thread. A notification is kept until it is awaited, and one wait in the life
/// of the object may end without any.
#[derive(Debug, Default)]
pub struct Notify {
    token: Token,
    waiter: AtomicU8,
}

impl Notify {
    pub fn new() -> Notify {
        Notify::default()
    }

    pub fn notify(&self) {
        self.token.give();
    }

    #[track_caller]
    pub fn wait(&self) {
        let mut state = self.waiter.fetch_or(IS_WAITING, Relaxed);
        assert!(state & IS_WAITING == 0, "two threads wait on one `Notify`");
        if state == 0 && runtime::either() {
            state = HAS_WOKEN_SPURIOUSLY;
        } else {
            self.token.take();
        }
        self.waiter.swap(state, Relaxed);
    }
}
