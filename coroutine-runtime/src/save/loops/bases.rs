//! Ranges, collections by value and `chars()`, with a saved form.

use alloc::collections::{VecDeque, vec_deque};
use alloc::vec::{self, Vec};
use core::array;
use core::ops::{Range, RangeFrom, RangeInclusive};
use core::str::Chars;

use crate::save::convert::serde_as;
use crate::save::wire;

/// What a loop can walk and still be saved.
pub trait Base {
    /// Gives the same items as `self` would.
    type Iter;

    /// Begins the walk.
    fn into_saved(self) -> Self::Iter;
}

macro_rules! bases {
    ($([$($generics:tt)*] $base:ty => $iter:ty, $make:expr;)+) => {$(
        impl<$($generics)*> Base for $base {
            type Iter = $iter;

            fn into_saved(self) -> $iter {
                $make(self)
            }
        }
    )+};
}

bases! {
    [T] Range<T> => RangeIter<T>, RangeIter;
    [T] RangeFrom<T> => RangeFromIter<T>, RangeFromIter;
    [T] RangeInclusive<T> => RangeInclusiveIter<T>, |range| RangeInclusiveIter(Some(range));
    [T] Vec<T> => ItemsIter<T, 0>, |items: Self| ItemsIter::Heap(items.into_iter());
    [T] vec::IntoIter<T> => ItemsIter<T, 0>, ItemsIter::Heap;
    [T] VecDeque<T> => ItemsIter<T, 0>, |items| Vec::from(items).into_saved();
    [T] vec_deque::IntoIter<T> => ItemsIter<T, 0>, |items| VecDeque::from_iter(items).into_saved();
    [T, const N: usize] [T; N] => ItemsIter<T, N>, |items: Self| ItemsIter::Inline(items.into_iter());
    [T, const N: usize] array::IntoIter<T, N> => ItemsIter<T, N>, ItemsIter::Inline;
    ['a] Chars<'a> => CharsIter<'a>, CharsIter::Borrowed;
}

#[derive(Clone, Debug)]
pub struct RangeIter<T>(Range<T>);

serde_as!(
    [T] for RangeIter<T>,
    write |iter| wire::Range { range: &iter.0 },
    read |saved: wire::Range<Range<T>>| Self(saved.range)
);

#[derive(Clone, Debug)]
pub struct RangeFromIter<T>(RangeFrom<T>);

serde_as!(
    [T] for RangeFromIter<T>,
    write |iter| wire::RangeFrom { endless: &iter.0 },
    read |saved: wire::RangeFrom<RangeFrom<T>>| Self(saved.endless)
);

impl<T> Iterator for RangeFromIter<T>
where
    RangeFrom<T>: Iterator<Item = T>,
{
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.0.next()
    }

    fn nth(&mut self, n: usize) -> Option<T> {
        self.0.nth(n)
    }
}

/// It is `None` if the range was exhausted when it was saved.
#[derive(Clone, Debug)]
pub struct RangeInclusiveIter<T>(Option<RangeInclusive<T>>);

serde_as!(
    [T: PartialOrd] for RangeInclusiveIter<T>,
    write |iter| wire::RangeInclusive { inclusive: iter.0.as_ref().filter(|range| !range.is_empty()) },
    read |saved: wire::RangeInclusive<RangeInclusive<T>>| Self(saved.inclusive)
);

/// Forwards to the range that `$get` finds in `$this`, if it finds one.
macro_rules! walk_range {
    ($cursor:ident, $range:ident, |$this:ident| $get:expr, $get_mut:expr) => {
        impl<T> Iterator for $cursor<T>
        where
            $range<T>: Iterator<Item = T>,
        {
            type Item = T;

            fn next(&mut $this) -> Option<T> {
                $get_mut?.next()
            }

            fn nth(&mut $this, n: usize) -> Option<T> {
                $get_mut?.nth(n)
            }

            fn size_hint(&$this) -> (usize, Option<usize>) {
                $get.map_or((0, Some(0)), Iterator::size_hint)
            }
        }

        impl<T> DoubleEndedIterator for $cursor<T>
        where
            $range<T>: DoubleEndedIterator<Item = T>,
        {
            fn next_back(&mut $this) -> Option<T> {
                $get_mut?.next_back()
            }

            fn nth_back(&mut $this, n: usize) -> Option<T> {
                $get_mut?.nth_back(n)
            }
        }

        impl<T> ExactSizeIterator for $cursor<T> where $range<T>: ExactSizeIterator<Item = T> {}
    };
}

walk_range!(RangeIter, Range, |self| Some(&self.0), Some(&mut self.0));
walk_range!(RangeInclusiveIter, RangeInclusive, |self| self.0.as_ref(), self.0.as_mut());

/// The items still to come. An array stays inline until a load, which may bring any number of them.
#[derive(Clone, Debug)]
pub enum ItemsIter<T, const N: usize> {
    Inline(array::IntoIter<T, N>),
    Heap(vec::IntoIter<T>),
}

impl<T, const N: usize> ItemsIter<T, N> {
    fn rest(&self) -> &[T] {
        match self {
            Self::Inline(items) => items.as_slice(),
            Self::Heap(items) => items.as_slice(),
        }
    }
}

serde_as!(
    [T; const N: usize] for ItemsIter<T, N>,
    write |iter| wire::Items { items: iter.rest() },
    read |saved: wire::Items<Vec<T>>| Self::Heap(saved.items.into_iter())
);

impl<T, const N: usize> Iterator for ItemsIter<T, N> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        match self {
            Self::Inline(items) => items.next(),
            Self::Heap(items) => items.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest().len(), Some(self.rest().len()))
    }
}

impl<T, const N: usize> DoubleEndedIterator for ItemsIter<T, N> {
    fn next_back(&mut self) -> Option<T> {
        match self {
            Self::Inline(items) => items.next_back(),
            Self::Heap(items) => items.next_back(),
        }
    }
}

impl<T, const N: usize> ExactSizeIterator for ItemsIter<T, N> {}

/// The characters still to come of text that is not a local, such as a literal. A load gives it a copy.
#[derive(Clone, Debug)]
pub enum CharsIter<'a> {
    Borrowed(Chars<'a>),
    Loaded(VecDeque<char>),
}

serde_as!(
    [; 'a] for CharsIter<'a>,
    write |iter| wire::Chars { chars: iter.clone().collect() },
    read |saved: wire::Chars| Self::Loaded(saved.chars.chars().collect())
);

impl Iterator for CharsIter<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        match self {
            Self::Borrowed(chars) => chars.next(),
            Self::Loaded(chars) => chars.pop_front(),
        }
    }
}

impl DoubleEndedIterator for CharsIter<'_> {
    fn next_back(&mut self) -> Option<char> {
        match self {
            Self::Borrowed(chars) => chars.next_back(),
            Self::Loaded(chars) => chars.pop_back(),
        }
    }
}
