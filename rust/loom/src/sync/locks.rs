//! `Mutex`, `RwLock` and their relatives, as thin wrappers of `std`'s.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{LockResult, PoisonError, TryLockError, TryLockResult, WaitTimeoutResult};
use std::time::Duration;

#[inline(always)]
fn cover<Real, Ours>(result: LockResult<Real>, wrap: impl Fn(Real) -> Ours) -> LockResult<Ours> {
    match result {
        Ok(guard) => Ok(wrap(guard)),
        Err(error) => Err(PoisonError::new(wrap(error.into_inner()))),
    }
}

macro_rules! lock {
    ($name:ident { $($take:ident, $try_take:ident -> $guard:ident;)* }) => {
        #[derive(Debug, Default)]
        pub struct $name<T: ?Sized>(std::sync::$name<T>);

        impl<T> $name<T> {
            pub fn new(value: T) -> Self {
                Self(std::sync::$name::new(value))
            }

            pub fn into_inner(self) -> LockResult<T> {
                self.0.into_inner()
            }
        }

        impl<T: ?Sized> $name<T> {
            pub fn get_mut(&mut self) -> LockResult<&mut T> {
                self.0.get_mut()
            }

            $(
                #[inline(always)]
                pub fn $take(&self) -> LockResult<$guard<'_, T>> {
                    cover(self.0.$take(), $guard)
                }

                #[inline(always)]
                pub fn $try_take(&self) -> TryLockResult<$guard<'_, T>> {
                    match self.0.$try_take() {
                        Ok(guard) => Ok($guard(guard)),
                        Err(TryLockError::Poisoned(error)) => Ok(cover(Err(error), $guard)?),
                        Err(TryLockError::WouldBlock) => Err(TryLockError::WouldBlock),
                    }
                }
            )*
        }

        impl<T> From<T> for $name<T> {
            fn from(value: T) -> Self {
                Self::new(value)
            }
        }

        $(
            /// Unlike `std`'s, it is not `#[must_use]`: suites that deny warnings drop it unused.
            pub struct $guard<'a, T: ?Sized>(std::sync::$guard<'a, T>);

            impl<T: ?Sized> Deref for $guard<'_, T> {
                type Target = T;

                fn deref(&self) -> &T {
                    &self.0
                }
            }

            impl<T: ?Sized + fmt::Debug> fmt::Debug for $guard<'_, T> {
                fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                    self.0.fmt(out)
                }
            }
        )*
    };
}

lock!(Mutex {
    lock, try_lock -> MutexGuard;
});

lock!(RwLock {
    read, try_read -> RwLockReadGuard;
    write, try_write -> RwLockWriteGuard;
});

impl<T: ?Sized> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: ?Sized> DerefMut for RwLockWriteGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

#[derive(Debug, Default)]
pub struct Condvar(std::sync::Condvar);

impl Condvar {
    pub fn new() -> Condvar {
        Condvar::default()
    }

    pub fn wait<'a, T>(&self, guard: MutexGuard<'a, T>) -> LockResult<MutexGuard<'a, T>> {
        cover(self.0.wait(guard.0), MutexGuard)
    }

    /// It may time out whenever it would block.
    pub fn wait_timeout<'a, T>(
        &self,
        guard: MutexGuard<'a, T>,
        time: Duration,
    ) -> LockResult<(MutexGuard<'a, T>, WaitTimeoutResult)> {
        let result = self.0.wait_timeout(guard.0, time);
        cover(result, |(guard, ending)| (MutexGuard(guard), ending))
    }

    pub fn notify_one(&self) {
        self.0.notify_one();
    }

    pub fn notify_all(&self) {
        self.0.notify_all();
    }
}
