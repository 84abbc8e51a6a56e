//! `rev`, `enumerate` and `step_by`, over cursors.
//!
//! The arithmetic wraps, since a loaded save may hold any numbers.

use core::num::NonZeroUsize;

use super::{Counted, Cursor, Reversible};

/// Goes backwards.
#[derive(Clone)]
pub struct Rev<C> {
    pub(crate) inner: C,
}

impl<S, C: Reversible<S>> Cursor<S> for Rev<C> {
    type Item = C::Item;

    #[inline]
    fn nth(&mut self, skip: usize, source: impl FnOnce() -> S) -> Option<C::Item> {
        self.inner.nth_back(skip, source)
    }

    #[inline]
    fn current(&self, source: impl FnOnce() -> S) -> Option<C::Item> {
        self.inner.current(source)
    }
}

impl<S, C: Reversible<S>> Reversible<S> for Rev<C> {
    #[inline]
    fn nth_back(&mut self, skip: usize, source: impl FnOnce() -> S) -> Option<C::Item> {
        self.inner.nth(skip, source)
    }
}

impl<C: Counted> Counted for Rev<C> {
    #[inline]
    fn remaining(&self) -> usize {
        self.inner.remaining()
    }
}

/// Numbers the items.
#[derive(Clone)]
pub struct Enumerate<C> {
    pub(crate) inner: C,
    /// The number of the next item from the front.
    pub(crate) next: usize,
    pub(crate) current: usize,
}

impl<C> Enumerate<C> {
    #[inline]
    pub(super) fn new(inner: C) -> Self {
        Self { inner, next: 0, current: 0 }
    }
}

impl<S, C: Cursor<S>> Cursor<S> for Enumerate<C> {
    type Item = (usize, C::Item);

    #[inline]
    fn nth(&mut self, skip: usize, source: impl FnOnce() -> S) -> Option<Self::Item> {
        let item = self.inner.nth(skip, source)?;
        self.current = self.next.wrapping_add(skip);
        self.next = self.current.wrapping_add(1);
        Some((self.current, item))
    }

    #[inline]
    fn current(&self, source: impl FnOnce() -> S) -> Option<Self::Item> {
        Some((self.current, self.inner.current(source)?))
    }
}

impl<S, C: Reversible<S> + Counted> Reversible<S> for Enumerate<C> {
    #[inline]
    fn nth_back(&mut self, skip: usize, source: impl FnOnce() -> S) -> Option<Self::Item> {
        let item = self.inner.nth_back(skip, source)?;
        self.current = self.next.wrapping_add(self.inner.remaining());
        Some((self.current, item))
    }
}

impl<C: Counted> Counted for Enumerate<C> {
    #[inline]
    fn remaining(&self) -> usize {
        self.inner.remaining()
    }
}

/// Takes every `step`th item.
#[derive(Clone)]
pub struct StepBy<C> {
    pub(crate) inner: C,
    pub(crate) step: NonZeroUsize,
    /// How many items lie before the next one to be taken from the front.
    pub(crate) gap: usize,
}

impl<C> StepBy<C> {
    #[inline]
    #[track_caller]
    pub(super) fn new(inner: C, step: usize) -> Self {
        Self { inner, step: NonZeroUsize::new(step).expect("`step_by` needs a step above zero"), gap: 0 }
    }
}

impl<S, C: Cursor<S>> Cursor<S> for StepBy<C> {
    type Item = C::Item;

    #[inline]
    fn nth(&mut self, skip: usize, source: impl FnOnce() -> S) -> Option<C::Item> {
        let gap = core::mem::replace(&mut self.gap, self.step.get() - 1);
        self.inner.nth(skip.saturating_mul(self.step.get()).saturating_add(gap), source)
    }

    #[inline]
    fn current(&self, source: impl FnOnce() -> S) -> Option<C::Item> {
        self.inner.current(source)
    }
}

impl<S, C: Reversible<S> + Counted> Reversible<S> for StepBy<C> {
    #[inline]
    fn nth_back(&mut self, skip: usize, source: impl FnOnce() -> S) -> Option<C::Item> {
        let after_last = self.inner.remaining().checked_sub(self.gap)?.checked_sub(1)? % self.step;
        self.inner.nth_back(skip.saturating_mul(self.step.get()).saturating_add(after_last), source)
    }
}

impl<C: Counted> Counted for StepBy<C> {
    #[inline]
    fn remaining(&self) -> usize {
        self.inner.remaining().saturating_sub(self.gap).div_ceil(self.step.get())
    }
}
