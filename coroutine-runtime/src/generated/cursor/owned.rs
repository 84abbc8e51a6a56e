//! Ordinary iterators as cursors. They borrow no local, so the state can keep them whole.

use super::{Counted, Current, Cursor, Reversible, Walk};

/// The cursor of an iterator that is kept in a hidden local of its own, and lent to each step.
#[derive(Clone)]
pub struct Beside;

/// A cursor that is the iterator, and needs no source. The adaptors around it can be saved, which std's cannot.
#[cfg(feature = "serde")]
#[derive(Clone)]
pub struct Owned<I>(pub(crate) I);

/// Starts a walk that owns `head`.
#[cfg(feature = "serde")]
pub fn owned<I: IntoIterator>(head: I) -> Walk<Owned<I::IntoIter>, ()> {
    Walk { cursor: Owned(head.into_iter()), source: () }
}

macro_rules! as_iterator {
    ($cursor:ty, $source_type:ty, |$this:ident, $source:pat_param| $iterator:expr) => {
        impl<I: Iterator> Cursor<$source_type> for $cursor {
            type Item = I::Item;

            #[inline]
            fn next(&mut $this, $source: &mut $source_type) -> Option<I::Item> {
                $iterator.next()
            }

            #[inline]
            fn nth(&mut $this, skip: usize, $source: &mut $source_type) -> Option<I::Item> {
                if skip == 0 { $iterator.next() } else { $iterator.nth(skip) }
            }

            #[inline]
            fn known_len(&$this, $source: &$source_type) -> Option<usize> {
                let (least, most) = $iterator.size_hint();
                most.filter(|most| *most == least)
            }
        }

        impl<I: DoubleEndedIterator> Reversible<$source_type> for $cursor {
            #[inline]
            fn next_back(&mut $this, $source: &mut $source_type) -> Option<I::Item> {
                $iterator.next_back()
            }

            #[inline]
            fn nth_back(&mut $this, skip: usize, $source: &mut $source_type) -> Option<I::Item> {
                if skip == 0 { $iterator.next_back() } else { $iterator.nth_back(skip) }
            }
        }

        impl<I: ExactSizeIterator> Counted<$source_type> for $cursor {
            #[inline]
            fn remaining(&$this, $source: &$source_type) -> usize {
                $iterator.len()
            }
        }
    };
}

as_iterator!(Beside, &mut I, |self, iterator| iterator);
#[cfg(feature = "serde")]
as_iterator!(Owned<I>, (), |self, ()| self.0);
super::gives_values!([] Beside);

impl<C: Cursor<()>> Iterator for Walk<C, ()> {
    type Item = C::Item;

    #[inline]
    fn next(&mut self) -> Option<C::Item> {
        self.cursor.next(&mut ())
    }

    #[inline]
    fn nth(&mut self, skip: usize) -> Option<C::Item> {
        self.cursor.nth(skip, &mut ())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.cursor.known_len(&());
        (len.unwrap_or_default(), len)
    }
}

impl<C: Reversible<()>> DoubleEndedIterator for Walk<C, ()> {
    #[inline]
    fn next_back(&mut self) -> Option<C::Item> {
        self.cursor.next_back(&mut ())
    }
}

impl<C: Cursor<()> + Counted<()>> ExactSizeIterator for Walk<C, ()> {
    #[inline]
    fn len(&self) -> usize {
        self.cursor.remaining(&())
    }
}
