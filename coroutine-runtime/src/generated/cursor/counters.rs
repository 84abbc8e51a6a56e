//! The adaptors that only count: `rev`, `enumerate`, `step_by`, `skip` and `take`. Each passes its source on.
//!
//! They ask for the same items as std's do. The arithmetic wraps, since a loaded save may hold any numbers.

use core::mem;
use core::num::NonZeroUsize;

use super::{Counted, Current, Cursor, Reversible, Walk};

impl<C, S> Walk<C, S> {
    /// As [`Iterator::rev`].
    #[inline]
    pub fn rev(self) -> Walk<Rev<C>, S> {
        self.adapt(|inner| Rev { inner })
    }

    /// As [`Iterator::enumerate`].
    #[inline]
    pub fn enumerate(self) -> Walk<Enumerate<C>, S> {
        self.adapt(|inner| Enumerate { inner, next: 0, current: 0 })
    }

    /// As [`Iterator::step_by`].
    #[inline]
    #[track_caller]
    pub fn step_by(self, step: usize) -> Walk<StepBy<C>, S> {
        let step = NonZeroUsize::new(step).expect("`step_by` needs a step above zero");
        self.adapt(|inner| StepBy { inner, step, gap: 0 })
    }

    /// As [`Iterator::skip`].
    #[inline]
    pub fn skip(self, left: usize) -> Walk<Skip<C>, S> {
        self.adapt(|inner| Skip { inner, left })
    }

    /// As [`Iterator::take`].
    #[inline]
    pub fn take(self, left: usize) -> Walk<Take<C>, S> {
        self.adapt(|inner| Take { inner, left })
    }
}

/// Writes `next` or `next_back` by the `nth` of the same direction.
macro_rules! by_nth {
    ($next:ident, $nth:ident) => {
        #[inline]
        fn $next(&mut self, source: &mut S) -> Option<Self::Item> {
            self.$nth(0, source)
        }
    };
}

macro_rules! current_as_inner {
    ($($adaptor:ident),+) => {$(
        impl<S, C: Current<S>> Current<S> for $adaptor<C> {
            type Again = C::Again;

            #[inline]
            fn current(&self, source: &mut S) -> Option<C::Again> {
                self.inner.current(source)
            }
        }
    )+};
}

current_as_inner!(Rev, StepBy, Skip, Take);

/// Goes backwards.
#[derive(Clone)]
pub struct Rev<C> {
    pub(crate) inner: C,
}

impl<S, C: Reversible<S>> Cursor<S> for Rev<C> {
    type Item = C::Item;
    by_nth!(next, nth);

    #[inline]
    fn nth(&mut self, skip: usize, source: &mut S) -> Option<C::Item> {
        self.inner.nth_back(skip, source)
    }
}

impl<S, C: Reversible<S>> Reversible<S> for Rev<C> {
    by_nth!(next_back, nth_back);

    #[inline]
    fn nth_back(&mut self, skip: usize, source: &mut S) -> Option<C::Item> {
        self.inner.nth(skip, source)
    }
}

impl<S, C: Counted<S>> Counted<S> for Rev<C> {
    #[inline]
    fn remaining(&self, source: &S) -> usize {
        self.inner.remaining(source)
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

impl<S, C: Cursor<S>> Cursor<S> for Enumerate<C> {
    type Item = (usize, C::Item);
    by_nth!(next, nth);

    #[inline]
    fn nth(&mut self, skip: usize, source: &mut S) -> Option<Self::Item> {
        let item = self.inner.nth(skip, source)?;
        self.current = self.next.wrapping_add(skip);
        self.next = self.current.wrapping_add(1);
        Some((self.current, item))
    }

    #[inline]
    fn known_len(&self, source: &S) -> Option<usize> {
        self.inner.known_len(source)
    }
}

impl<S, C: Reversible<S> + Counted<S>> Reversible<S> for Enumerate<C> {
    by_nth!(next_back, nth_back);

    #[inline]
    fn nth_back(&mut self, skip: usize, source: &mut S) -> Option<Self::Item> {
        let item = self.inner.nth_back(skip, source)?;
        self.current = self.next.wrapping_add(self.inner.remaining(source));
        Some((self.current, item))
    }
}

impl<S, C: Counted<S>> Counted<S> for Enumerate<C> {
    #[inline]
    fn remaining(&self, source: &S) -> usize {
        self.inner.remaining(source)
    }
}

impl<S, C: Current<S>> Current<S> for Enumerate<C> {
    type Again = (usize, C::Again);

    #[inline]
    fn current(&self, source: &mut S) -> Option<Self::Again> {
        Some((self.current, self.inner.current(source)?))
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

impl<S, C: Cursor<S>> Cursor<S> for StepBy<C> {
    type Item = C::Item;
    by_nth!(next, nth);

    #[inline]
    fn nth(&mut self, skip: usize, source: &mut S) -> Option<C::Item> {
        let gap = mem::replace(&mut self.gap, self.step.get() - 1);
        self.inner.nth(skip.saturating_mul(self.step.get()).saturating_add(gap), source)
    }
}

impl<S, C: Reversible<S> + Counted<S>> Reversible<S> for StepBy<C> {
    by_nth!(next_back, nth_back);

    #[inline]
    fn nth_back(&mut self, skip: usize, source: &mut S) -> Option<C::Item> {
        let after_last = self.inner.remaining(source).checked_sub(self.gap)?.checked_sub(1)? % self.step;
        self.inner.nth_back(skip.saturating_mul(self.step.get()).saturating_add(after_last), source)
    }
}

impl<S, C: Counted<S>> Counted<S> for StepBy<C> {
    #[inline]
    fn remaining(&self, source: &S) -> usize {
        self.inner.remaining(source).saturating_sub(self.gap).div_ceil(self.step.get())
    }
}

/// Has yet to pass over the first `left` items.
#[derive(Clone)]
pub struct Skip<C> {
    pub(crate) inner: C,
    pub(crate) left: usize,
}

impl<S, C: Cursor<S>> Cursor<S> for Skip<C> {
    type Item = C::Item;
    by_nth!(next, nth);

    #[inline]
    fn nth(&mut self, skip: usize, source: &mut S) -> Option<C::Item> {
        self.inner.nth(mem::take(&mut self.left).saturating_add(skip), source)
    }

    #[inline]
    fn known_len(&self, source: &S) -> Option<usize> {
        Some(self.inner.known_len(source)?.saturating_sub(self.left))
    }
}

impl<S, C: Reversible<S> + Counted<S>> Reversible<S> for Skip<C> {
    by_nth!(next_back, nth_back);

    #[inline]
    fn nth_back(&mut self, skip: usize, source: &mut S) -> Option<C::Item> {
        let last = self.remaining(source).checked_sub(1)?;
        self.inner.nth_back(skip.min(last), source).filter(|_| skip <= last)
    }
}

impl<S, C: Counted<S>> Counted<S> for Skip<C> {
    #[inline]
    fn remaining(&self, source: &S) -> usize {
        self.inner.remaining(source).saturating_sub(self.left)
    }
}

/// Ends after `left` more items.
#[derive(Clone)]
pub struct Take<C> {
    pub(crate) inner: C,
    pub(crate) left: usize,
}

impl<S, C: Cursor<S>> Cursor<S> for Take<C> {
    type Item = C::Item;
    by_nth!(next, nth);

    #[inline]
    fn nth(&mut self, skip: usize, source: &mut S) -> Option<C::Item> {
        let last = self.left.checked_sub(1)?;
        self.left = last.saturating_sub(skip);
        self.inner.nth(skip.min(last), source).filter(|_| skip <= last)
    }
}

impl<S, C: Reversible<S> + Counted<S>> Reversible<S> for Take<C> {
    by_nth!(next_back, nth_back);

    #[inline]
    fn nth_back(&mut self, skip: usize, source: &mut S) -> Option<C::Item> {
        let last = self.left.checked_sub(1)?;
        let beyond = self.inner.remaining(source).saturating_sub(self.left);
        self.left = last.saturating_sub(skip);
        self.inner.nth_back(beyond.saturating_add(skip.min(last)), source).filter(|_| skip <= last)
    }
}

impl<S, C: Counted<S>> Counted<S> for Take<C> {
    #[inline]
    fn remaining(&self, source: &S) -> usize {
        self.inner.remaining(source).min(self.left)
    }
}
