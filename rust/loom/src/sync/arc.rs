//! `Arc`, with loom's check for leaks.

use std::borrow::Borrow;
use std::ops::Deref;
use std::pin::Pin;
use std::sync::Arc as StdArc;

use crate::runtime::{self, Tracked};

/// It is a leak if one is left when an execution ends.
#[derive(Debug)]
pub struct Arc<T: ?Sized>(StdArc<T>);

impl<T> Arc<T> {
    pub fn new(value: T) -> Arc<T> {
        Arc::tracked(StdArc::new(value))
    }

    pub fn pin(value: T) -> Pin<Arc<T>> {
        // SAFETY: the value cannot be moved out of a pinned `Arc`.
        unsafe { Pin::new_unchecked(Arc::new(value)) }
    }

    pub fn try_unwrap(this: Arc<T>) -> Result<T, Arc<T>> {
        StdArc::try_unwrap(this.0).map_err(Arc)
    }
}

impl<T: ?Sized> Arc<T> {
    fn tracked(shared: StdArc<T>) -> Self {
        let size = size_of_val::<T>(&shared);
        runtime::track(StdArc::as_ptr(&shared), size, Tracked::Arc);
        Arc(shared)
    }

    /// The way to an `Arc` of an unsized type. `shared` must be the only owner.
    #[track_caller]
    pub fn from_std(shared: StdArc<T>) -> Self {
        // `get_mut` would acquire.
        let is_unique = StdArc::strong_count(&shared) == 1 && StdArc::weak_count(&shared) == 0;
        assert!(is_unique, "`from_std` needs an `Arc` with no other owner");
        Arc::tracked(shared)
    }

    pub fn strong_count(this: &Self) -> usize {
        StdArc::strong_count(&this.0)
    }

    pub fn get_mut(this: &mut Self) -> Option<&mut T> {
        StdArc::get_mut(&mut this.0)
    }

    pub fn ptr_eq(this: &Self, other: &Self) -> bool {
        StdArc::ptr_eq(&this.0, &other.0)
    }

    pub fn as_ptr(this: &Self) -> *const T {
        StdArc::as_ptr(&this.0)
    }

    pub fn into_raw(this: Self) -> *const T {
        StdArc::into_raw(this.0)
    }

    /// # Safety
    /// As for [`std::sync::Arc::from_raw`].
    pub unsafe fn from_raw(pointer: *const T) -> Self {
        Arc(StdArc::from_raw(pointer))
    }

    /// # Safety
    /// As for [`std::sync::Arc::increment_strong_count`].
    pub unsafe fn increment_strong_count(pointer: *const T) {
        StdArc::increment_strong_count(pointer);
    }

    /// # Safety
    /// As for [`std::sync::Arc::decrement_strong_count`].
    pub unsafe fn decrement_strong_count(pointer: *const T) {
        StdArc::decrement_strong_count(pointer);
    }
}

impl<T: ?Sized> Clone for Arc<T> {
    fn clone(&self) -> Self {
        Arc(self.0.clone())
    }
}

impl<T: ?Sized> Deref for Arc<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> AsRef<T> for Arc<T> {
    fn as_ref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> Borrow<T> for Arc<T> {
    fn borrow(&self) -> &T {
        &self.0
    }
}

impl<T: Default> Default for Arc<T> {
    fn default() -> Self {
        Arc::new(T::default())
    }
}

impl<T> From<T> for Arc<T> {
    fn from(value: T) -> Self {
        Arc::new(value)
    }
}
