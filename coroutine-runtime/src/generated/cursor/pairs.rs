//! The adaptors with two cursors: `zip`, `chain` and `cycle`.

use super::{Counted, Current, Cursor, Reversible, Walk};

impl<C, S> Walk<C, S> {
    /// As [`Iterator::zip`].
    #[inline]
    pub fn zip<D, T>(self, other: Walk<D, T>) -> Walk<Zip<C, D>, (S, T)> {
        self.adapt_with(|first| Zip { first, second: other.cursor }, other.source)
    }

    /// As [`Iterator::chain`].
    #[inline]
    pub fn chain<D, T>(self, other: Walk<D, T>) -> Walk<Chain<C, D>, (S, T)>
    where
        C: Cursor<S>,
        D: Cursor<T, Item = C::Item>,
    {
        self.adapt_with(|first| Chain { first, second: other.cursor, side: None }, other.source)
    }

    /// As [`Iterator::cycle`].
    #[inline]
    pub fn cycle(self) -> Walk<Cycle<C>, (S, S)>
    where
        C: Clone,
        S: Clone,
    {
        let unused = self.source.clone();
        self.adapt_with(|inner| Cycle { start: inner.clone(), inner }, unused)
    }
}

/// Pairs the items of two cursors.
#[derive(Clone)]
pub struct Zip<C, D> {
    pub(crate) first: C,
    pub(crate) second: D,
}

impl<S, T, C: Cursor<S>, D: Cursor<T>> Cursor<(S, T)> for Zip<C, D> {
    type Item = (C::Item, D::Item);

    #[inline]
    fn next(&mut self, source: &mut (S, T)) -> Option<Self::Item> {
        if self.known_len(source) == Some(0) {
            return None;
        }
        Some((self.first.next(&mut source.0)?, self.second.next(&mut source.1)?))
    }

    #[inline]
    fn known_len(&self, (first, second): &(S, T)) -> Option<usize> {
        Some(self.first.known_len(first)?.min(self.second.known_len(second)?))
    }
}

impl<S, T, C: Reversible<S> + Counted<S>, D: Reversible<T> + Counted<T>> Reversible<(S, T)> for Zip<C, D> {
    #[inline]
    fn next_back(&mut self, source: &mut (S, T)) -> Option<Self::Item> {
        let (shared, (first, second)) = (self.remaining(source), source);
        if let Some(skip) = (self.first.remaining(first) - shared).checked_sub(1) {
            self.first.nth_back(skip, first);
        }
        if let Some(skip) = (self.second.remaining(second) - shared).checked_sub(1) {
            self.second.nth_back(skip, second);
        }
        Some((self.first.next_back(first)?, self.second.next_back(second)?))
    }
}

impl<S, T, C: Counted<S>, D: Counted<T>> Counted<(S, T)> for Zip<C, D> {
    #[inline]
    fn remaining(&self, (first, second): &(S, T)) -> usize {
        self.first.remaining(first).min(self.second.remaining(second))
    }
}

impl<S, T, C: Current<S>, D: Current<T>> Current<(S, T)> for Zip<C, D> {
    type Again = (C::Again, D::Again);

    #[inline]
    fn current(&self, (first, second): &mut (S, T)) -> Option<Self::Again> {
        Some((self.first.current(first)?, self.second.current(second)?))
    }
}

/// Gives the items of one cursor, and then those of another.
#[derive(Clone)]
pub struct Chain<C, D> {
    pub(crate) first: C,
    pub(crate) second: D,
    /// Whether it is in the second, once it has begun at either end.
    pub(crate) side: Option<bool>,
}

impl<S, T, C: Cursor<S>, D: Cursor<T, Item = C::Item>> Cursor<(S, T)> for Chain<C, D> {
    type Item = C::Item;

    #[inline]
    fn next(&mut self, (first, second): &mut (S, T)) -> Option<C::Item> {
        let item = if self.side == Some(true) { None } else { self.first.next(first) };
        self.side = Some(item.is_none());
        item.or_else(|| self.second.next(second))
    }
}

impl<S, T, C: Reversible<S>, D: Reversible<T, Item = C::Item>> Reversible<(S, T)> for Chain<C, D> {
    #[inline]
    fn next_back(&mut self, (first, second): &mut (S, T)) -> Option<C::Item> {
        let item = if self.side == Some(false) { None } else { self.second.next_back(second) };
        self.side = Some(item.is_some());
        item.or_else(|| self.first.next_back(first))
    }
}

impl<S, T, C: Current<S>, D: Current<T, Again = C::Again>> Current<(S, T)> for Chain<C, D> {
    type Again = C::Again;

    #[inline]
    fn current(&self, (first, second): &mut (S, T)) -> Option<C::Again> {
        if self.side? { self.second.current(second) } else { self.first.current(first) }
    }
}

/// Goes back to `start` at each end. Its source has a second copy, which is never advanced.
#[derive(Clone)]
pub struct Cycle<C> {
    pub(crate) inner: C,
    pub(crate) start: C,
}

impl<S: Clone, C: Cursor<S> + Clone> Cursor<(S, S)> for Cycle<C> {
    type Item = C::Item;

    #[inline]
    fn next(&mut self, (source, unused): &mut (S, S)) -> Option<C::Item> {
        self.inner.next(source).or_else(|| {
            (self.inner, *source) = (self.start.clone(), unused.clone());
            self.inner.next(source)
        })
    }
}

impl<S, X, C: Current<S>> Current<(S, X)> for Cycle<C> {
    type Again = C::Again;

    #[inline]
    fn current(&self, (source, _): &mut (S, X)) -> Option<C::Again> {
        self.inner.current(source)
    }
}
