//! The cursors that a walk begins with, and the collections that each one suits.

use core::str::Chars;

use super::{Counted, Cursor, Reversible};

/// A collection whose iterator is cheap to make, gives the same items each time, and has an O(1) `nth`.
pub trait Sequence {
    /// How many items it has.
    fn count(&self) -> usize;
}

/// Text, whose `chars()` can be walked by byte offset.
pub trait CharSequence {}

macro_rules! sequences {
    ($($(#[$cfg:meta])? [$($generics:tt)*] $type:ty;)+) => {$(
        $(#[$cfg])?
        impl<$($generics)*> Sequence for $type {
            fn count(&self) -> usize {
                self.len()
            }
        }
    )+};
}

sequences! {
    [T] [T];
    [T, const N: usize] [T; N];
    #[cfg(feature = "alloc")] [T] alloc::vec::Vec<T>;
    #[cfg(feature = "alloc")] [T] alloc::collections::VecDeque<T>;
}

impl CharSequence for str {}
#[cfg(feature = "alloc")]
impl CharSequence for alloc::string::String {}
#[cfg(feature = "alloc")]
impl CharSequence for alloc::borrow::Cow<'_, str> {}

macro_rules! through_pointers {
    ($($(#[cfg($cfg:meta)])? $pointer:ty;)+) => {$(
        $(#[cfg($cfg)])?
        impl<T: Sequence + ?Sized> Sequence for $pointer {
            fn count(&self) -> usize {
                T::count(self)
            }
        }

        $(#[cfg($cfg)])?
        impl<T: CharSequence + ?Sized> CharSequence for $pointer {}
    )+};
}

through_pointers! {
    &T;
    &mut T;
    #[cfg(feature = "alloc")] alloc::boxed::Box<T>;
    #[cfg(feature = "alloc")] alloc::rc::Rc<T>;
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))] alloc::sync::Arc<T>;
}

/// The indices `front..back` are left.
#[derive(Clone)]
pub struct Indices {
    pub(crate) front: usize,
    pub(crate) back: usize,
    pub(crate) current: usize,
}

impl Indices {
    #[inline]
    pub(super) fn new(len: usize) -> Self {
        Self { front: 0, back: len, current: 0 }
    }
}

impl<S: Iterator> Cursor<S> for Indices {
    type Item = S::Item;

    #[inline]
    fn nth(&mut self, skip: usize, source: impl FnOnce() -> S) -> Option<S::Item> {
        self.current = (self.front..self.back).nth(skip)?;
        self.front = self.current + 1;
        source().nth(self.current)
    }

    #[inline]
    fn current(&self, source: impl FnOnce() -> S) -> Option<S::Item> {
        Some(source().nth(self.current).expect("a `for` loop's collection shrank under it, or its save was edited"))
    }
}

impl<S: Iterator> Reversible<S> for Indices {
    #[inline]
    fn nth_back(&mut self, skip: usize, source: impl FnOnce() -> S) -> Option<S::Item> {
        self.current = (self.front..self.back).nth_back(skip)?;
        self.back = self.current;
        source().nth(self.current)
    }
}

impl Counted for Indices {
    #[inline]
    fn remaining(&self) -> usize {
        self.back.saturating_sub(self.front)
    }
}

/// The bytes `front..back` are left.
#[derive(Clone)]
pub struct Offsets {
    pub(crate) front: usize,
    pub(crate) back: usize,
}

impl Offsets {
    #[inline]
    pub(super) fn new(len: usize) -> Self {
        Self { front: 0, back: len }
    }
}

impl<'a> Cursor<Chars<'a>> for Offsets {
    type Item = char;

    #[inline]
    fn nth(&mut self, skip: usize, source: impl FnOnce() -> Chars<'a>) -> Option<char> {
        let mut rest = source().as_str().get(self.front..self.back)?.chars();
        let item = rest.nth(skip);
        self.front = self.back - rest.as_str().len();
        item
    }

    fn current(&self, _: impl FnOnce() -> Chars<'a>) -> Option<char> {
        None
    }
}

impl<'a> Reversible<Chars<'a>> for Offsets {
    #[inline]
    fn nth_back(&mut self, skip: usize, source: impl FnOnce() -> Chars<'a>) -> Option<char> {
        let mut rest = source().as_str().get(self.front..self.back)?.chars();
        let item = rest.nth_back(skip);
        self.back = self.front + rest.as_str().len();
        item
    }
}

/// An iterator of any other kind. It never calls the source.
#[derive(Clone)]
pub struct OwnedIter<I>(pub(crate) I);

impl<S, I: Iterator> Cursor<S> for OwnedIter<I> {
    type Item = I::Item;

    #[inline]
    fn nth(&mut self, skip: usize, _: impl FnOnce() -> S) -> Option<I::Item> {
        if skip == 0 { self.0.next() } else { self.0.nth(skip) }
    }

    #[inline]
    fn current(&self, _: impl FnOnce() -> S) -> Option<I::Item> {
        None
    }
}

impl<S, I: DoubleEndedIterator> Reversible<S> for OwnedIter<I> {
    #[inline]
    fn nth_back(&mut self, skip: usize, _: impl FnOnce() -> S) -> Option<I::Item> {
        if skip == 0 { self.0.next_back() } else { self.0.nth_back(skip) }
    }
}

impl<I: ExactSizeIterator> Counted for OwnedIter<I> {
    #[inline]
    fn remaining(&self) -> usize {
        self.0.len()
    }
}
