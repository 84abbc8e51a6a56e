//! Ranges, collections by value and `chars()`, with a saved form. Their field names are part of the format.

use alloc::collections::{VecDeque, vec_deque};
use alloc::string::String;
use alloc::vec::{self, Vec};
use core::array;
use core::ops::{Range, RangeFrom, RangeInclusive};
use core::str::Chars;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
    [T] Range<T> => Until<T>, |range| Until { range };
    [T] RangeFrom<T> => Endless<T>, |endless| Endless { endless };
    [T] RangeInclusive<T> => Through<T>, |range| Through(Some(range));
    [T] Vec<T> => Items<T, 0>, |items: Self| Items::Heap(items.into_iter());
    [T] vec::IntoIter<T> => Items<T, 0>, Items::Heap;
    [T] VecDeque<T> => Items<T, 0>, |items| Vec::from(items).into_saved();
    [T] vec_deque::IntoIter<T> => Items<T, 0>, |items| VecDeque::from_iter(items).into_saved();
    [T, const N: usize] [T; N] => Items<T, N>, |items: Self| Items::Inline(items.into_iter());
    [T, const N: usize] array::IntoIter<T, N> => Items<T, N>, Items::Inline;
    ['a] Chars<'a> => Letters<'a>, Letters::Borrowed;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Until<T> {
    range: Range<T>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Endless<T> {
    endless: RangeFrom<T>,
}

impl<T> Iterator for Endless<T>
where
    RangeFrom<T>: Iterator<Item = T>,
{
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.endless.next()
    }

    fn nth(&mut self, n: usize) -> Option<T> {
        self.endless.nth(n)
    }
}

/// `None` is an exhausted range, as loaded.
#[derive(Clone, Debug)]
pub struct Through<T>(Option<RangeInclusive<T>>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedThrough<R> {
    #[serde(deserialize_with = "Option::deserialize", bound(deserialize = "R: Deserialize<'de>"))]
    inclusive: Option<R>,
}

impl<T: Serialize + PartialOrd> Serialize for Through<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        SavedThrough { inclusive: self.0.as_ref().filter(|range| !range.is_empty()) }.serialize(out)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Through<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        SavedThrough::deserialize(input).map(|saved| Self(saved.inclusive))
    }
}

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

walk_range!(Until, Range, |self| Some(&self.range), Some(&mut self.range));
walk_range!(Through, RangeInclusive, |self| self.0.as_ref(), self.0.as_mut());

/// The items still to come. An array stays inline until a load, which may bring any number of them.
#[derive(Clone, Debug)]
pub enum Items<T, const N: usize> {
    Inline(array::IntoIter<T, N>),
    Heap(vec::IntoIter<T>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedItems<L> {
    items: L,
}

impl<T, const N: usize> Items<T, N> {
    fn rest(&self) -> &[T] {
        match self {
            Self::Inline(items) => items.as_slice(),
            Self::Heap(items) => items.as_slice(),
        }
    }
}

impl<T: Serialize, const N: usize> Serialize for Items<T, N> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        SavedItems { items: self.rest() }.serialize(out)
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Items<T, N> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        SavedItems::<Vec<T>>::deserialize(input).map(|saved| Self::Heap(saved.items.into_iter()))
    }
}

impl<T, const N: usize> Iterator for Items<T, N> {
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

impl<T, const N: usize> DoubleEndedIterator for Items<T, N> {
    fn next_back(&mut self) -> Option<T> {
        match self {
            Self::Inline(items) => items.next_back(),
            Self::Heap(items) => items.next_back(),
        }
    }
}

impl<T, const N: usize> ExactSizeIterator for Items<T, N> {}

/// The characters still to come of text that is not a local, such as a literal. A load gives it a copy.
#[derive(Clone, Debug)]
pub enum Letters<'a> {
    Borrowed(Chars<'a>),
    Loaded(VecDeque<char>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedLetters {
    chars: String,
}

impl Serialize for Letters<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        SavedLetters { chars: self.clone().collect() }.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Letters<'_> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        SavedLetters::deserialize(input).map(|saved| Self::Loaded(saved.chars.chars().collect()))
    }
}

impl Iterator for Letters<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        match self {
            Self::Borrowed(chars) => chars.next(),
            Self::Loaded(chars) => chars.pop_front(),
        }
    }
}

impl DoubleEndedIterator for Letters<'_> {
    fn next_back(&mut self) -> Option<char> {
        match self {
            Self::Borrowed(chars) => chars.next_back(),
            Self::Loaded(chars) => chars.pop_back(),
        }
    }
}
