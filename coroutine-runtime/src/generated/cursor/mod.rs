//! Walks a `for` loop over a borrowed local by position, so that the state holds no borrow.
//!
//! A [`Walk`] is an iterator in two halves. Its *cursor* is plain data, which the state keeps. Its *source* holds the
//! borrows and closures, and is made again for each step. It has the names of std's adaptors, so the head of the loop
//! is written much as the user wrote it:
//!
//! ```text
//! for e in party.iter().skip(n).filter(f)
//!
//! let mut at = choice.start(choice.items(party.iter()).skip(n).filter(f));
//! while let Some(e) = choice.next(&mut at, choice.items(party.iter()).skip(choice.count()).filter(f))
//! ```
//!
//! That works for the types in `views` and `text`. For any other the [choice](super::choice) is `No`, and the state
//! keeps the iterator itself, which compiles if that borrows no local.

pub(crate) mod closures;
pub(crate) mod counters;
pub(crate) mod heads;
pub(crate) mod nested;
pub(crate) mod owned;
pub(crate) mod pairs;
pub(crate) mod text;
pub(crate) mod views;

/// A position among the items of the source `S`. One loop moves it in one direction only.
pub trait Cursor<S> {
    /// What the loop's pattern matches.
    type Item;

    /// As [`Iterator::next`].
    fn next(&mut self, source: &mut S) -> Option<Self::Item>;

    /// As [`Iterator::nth`].
    #[inline]
    fn nth(&mut self, skip: usize, source: &mut S) -> Option<Self::Item> {
        for _ in 0..skip {
            self.next(source)?;
        }
        self.next(source)
    }

    /// How many items are left, if std's `zip` would look that up. It then takes no item that has no partner.
    #[inline]
    fn known_len(&self, _source: &S) -> Option<usize> {
        None
    }
}

/// A cursor that can go backwards.
pub trait Reversible<S>: Cursor<S> {
    /// As [`DoubleEndedIterator::next_back`].
    fn next_back(&mut self, source: &mut S) -> Option<Self::Item>;

    /// As [`DoubleEndedIterator::nth_back`].
    #[inline]
    fn nth_back(&mut self, skip: usize, source: &mut S) -> Option<Self::Item> {
        for _ in 0..skip {
            self.next_back(source)?;
        }
        self.next_back(source)
    }
}

/// A cursor that knows how many items are left.
pub trait Counted<S> {
    /// That number.
    fn remaining(&self, source: &S) -> usize;
}

/// A cursor that can give its last item again, with no effect. It calls no closure, so `S` may have `()` for each.
pub trait Current<S> {
    /// The item, with `()` for each part that is a value of its own and not a borrow.
    type Again;

    /// `None` if the source no longer has it.
    fn current(&self, source: &mut S) -> Option<Self::Again>;
}

/// Implements [`Current`] for cursors whose items are values of their own, which the state keeps.
macro_rules! gives_values {
    ($([$($T:ident),*] $cursor:ty),+) => {$(
        impl<S, $($T),*> Current<S> for $cursor {
            type Again = ();

            #[inline]
            fn current(&self, _: &mut S) -> Option<()> {
                Some(())
            }
        }
    )+};
}

use gives_values;

/// The cursor `C`, with the source `S` that it moves through.
#[derive(Clone)]
pub struct Walk<C, S> {
    pub(crate) cursor: C,
    pub(crate) source: S,
}

impl<C, S> Walk<C, S> {
    /// Puts an adaptor around the cursor.
    #[inline]
    fn adapt<A>(self, adaptor: impl FnOnce(C) -> A) -> Walk<A, S> {
        Walk { cursor: adaptor(self.cursor), source: self.source }
    }

    /// The same, for an adaptor that needs `extra` at each step.
    #[inline]
    fn adapt_with<A, X>(self, adaptor: impl FnOnce(C) -> A, extra: X) -> Walk<A, (S, X)> {
        Walk { cursor: adaptor(self.cursor), source: (self.source, extra) }
    }
}
