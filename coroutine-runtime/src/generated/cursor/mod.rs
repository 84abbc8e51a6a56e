//! Walks a `for` loop over a borrowed local by position, so that the state holds no borrow.
//!
//! ```text
//! for p in path.iter().rev()      let mut walk = (&probe_sequence(&path)).__co_walk().start(path.iter()).rev();
//!                                 while let Some(p) = walk.next(|| path.iter())
//! ```
//!
//! That works for the collections in `bases`. For any other type the state keeps the iterator itself, which compiles
//! if that borrows no local. Method lookup chooses between the two, so the generated code is the same.

pub(crate) mod adaptors;
pub(crate) mod bases;

use core::marker::PhantomData;

use adaptors::{Enumerate, Rev, StepBy};
use bases::{CharSequence, Indices, Offsets, OwnedIter, Sequence};

/// A position in an iterator of type `S`. The iterator is not kept: `source` makes it again for each step.
pub trait Cursor<S> {
    /// What the loop's pattern matches.
    type Item;

    /// The item `skip` further on, from the front.
    fn nth(&mut self, skip: usize, source: impl FnOnce() -> S) -> Option<Self::Item>;

    /// The last item given, borrowed afresh. `None` if items are kept instead.
    fn current(&self, source: impl FnOnce() -> S) -> Option<Self::Item>;
}

/// A cursor that can go backwards.
pub trait Reversible<S>: Cursor<S> {
    /// The item `skip` further on, from the back.
    fn nth_back(&mut self, skip: usize, source: impl FnOnce() -> S) -> Option<Self::Item>;
}

/// A cursor that knows how many items are left.
pub trait Counted {
    /// That number.
    fn remaining(&self) -> usize;
}

/// How the variables of a loop's pattern are kept across a yield.
pub trait ItemStorage {
    /// What the state holds in place of a `T`.
    type StoredItem<T>;

    /// Turns a variable into what the state holds, before the yield.
    fn store_item<T>(value: T) -> Self::StoredItem<T>;

    /// Turns that back after the yield, if [`Cursor::current`] gave nothing.
    fn restore_item<T>(stored: Self::StoredItem<T>) -> T;

    /// A type that borrows for `'a` if the loop borrows its collection, so that the body cannot change that.
    type Hold<'a>;

    /// Makes one.
    fn hold<'a>() -> Self::Hold<'a>;
}

/// The item is borrowed again after each yield. The state holds this empty value in place of each variable.
#[derive(Clone, Copy, Debug)]
pub struct Remade;

impl ItemStorage for Remade {
    type StoredItem<T> = Self;
    type Hold<'a> = PhantomData<&'a ()>;

    #[inline]
    fn store_item<T>(_: T) -> Self {
        Self
    }

    fn restore_item<T>(_: Self) -> T {
        super::locals::unreachable()
    }

    #[inline]
    fn hold<'a>() -> PhantomData<&'a ()> {
        PhantomData
    }
}

/// The state holds the variables themselves.
pub struct Stored;

impl ItemStorage for Stored {
    type StoredItem<T> = T;
    type Hold<'a> = ();

    #[inline]
    fn store_item<T>(value: T) -> T {
        value
    }

    #[inline]
    fn restore_item<T>(stored: T) -> T {
        stored
    }

    #[inline]
    fn hold<'a>() -> Self::Hold<'a> {}
}

/// The state of one loop: the cursor `C`, whose items cross a yield as `X` says.
pub struct Walk<C, X>(pub(crate) C, pub(crate) PhantomData<X>);

impl<C: Clone, X> Clone for Walk<C, X> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<C, X: ItemStorage> Walk<C, X> {
    /// As [`Iterator::rev`].
    #[inline]
    pub fn rev(self) -> Walk<Rev<C>, X> {
        Walk(Rev { inner: self.0 }, PhantomData)
    }

    /// As [`Iterator::enumerate`].
    #[inline]
    pub fn enumerate(self) -> Walk<Enumerate<C>, X> {
        Walk(Enumerate::new(self.0), PhantomData)
    }

    /// As [`Iterator::step_by`].
    #[inline]
    #[track_caller]
    pub fn step_by(self, step: usize) -> Walk<StepBy<C>, X> {
        Walk(StepBy::new(self.0, step), PhantomData)
    }

    /// As [`Iterator::next`].
    #[inline]
    pub fn next<S>(&mut self, source: impl FnOnce() -> S) -> Option<C::Item>
    where
        C: Cursor<S>,
    {
        self.0.nth(0, source)
    }

    /// See [`Cursor::current`].
    #[inline]
    pub fn current<S>(&self, source: impl FnOnce() -> S) -> Option<C::Item>
    where
        C: Cursor<S>,
    {
        self.0.current(source)
    }

    /// See [`ItemStorage::store_item`].
    #[inline]
    pub fn store_item<T>(&self, value: T) -> X::StoredItem<T> {
        X::store_item(value)
    }

    /// See [`ItemStorage::restore_item`].
    #[inline]
    pub fn restore_item<T>(&self, stored: X::StoredItem<T>) -> T {
        X::restore_item(stored)
    }

    /// Keeps `collection` borrowed, as the iterator would have.
    #[inline]
    pub fn hold<'a, T: ?Sized>(&self, _collection: &'a T) -> X::Hold<'a> {
        X::hold()
    }
}

/// Carries the type of the collection `T`, which is to be walked by `Start` if it is a known one.
pub struct Probe<T: ?Sized, Start>(PhantomData<Start>, PhantomData<T>);

/// The probe for `&xs`, `&mut xs`, `xs.iter()` or `xs.iter_mut()`.
#[inline]
pub fn probe_sequence<T: ?Sized>(_collection: &T) -> Probe<T, ByIndex> {
    Probe(PhantomData, PhantomData)
}

/// The probe for `text.chars()`.
#[inline]
pub fn probe_text<T: ?Sized>(_text: &T) -> Probe<T, ByOffset> {
    Probe(PhantomData, PhantomData)
}

/// Method lookup tries this first: the collection can be walked by position.
pub trait ByPosition {
    /// What starts the walk.
    type Start: Default;

    /// Chooses it.
    #[inline]
    fn __co_walk(&self) -> Self::Start {
        Self::Start::default()
    }
}

impl<T: Sequence + ?Sized> ByPosition for Probe<T, ByIndex> {
    type Start = ByIndex;
}

impl<T: CharSequence + ?Sized> ByPosition for Probe<T, ByOffset> {
    type Start = ByOffset;
}

/// Method lookup falls back to this, after one more autoref.
pub trait ByValue {
    /// Chooses to keep the iterator.
    #[inline]
    fn __co_walk(&self) -> ByIterator {
        ByIterator
    }
}

impl<T: ?Sized, Start> ByValue for &Probe<T, Start> {}

/// Starts a walk over a sequence.
#[derive(Default)]
pub struct ByIndex;

impl ByIndex {
    /// A cursor for iterators like `first`.
    #[inline]
    pub fn start(self, first: impl ExactSizeIterator) -> Walk<Indices, Remade> {
        Walk(Indices::new(first.len()), PhantomData)
    }
}

/// Starts a walk over characters.
#[derive(Default)]
pub struct ByOffset;

impl ByOffset {
    /// A cursor for iterators like `first`.
    #[inline]
    pub fn start(self, first: core::str::Chars<'_>) -> Walk<Offsets, Remade> {
        Walk(Offsets::new(first.as_str().len()), PhantomData)
    }
}

/// Starts a walk that keeps its iterator.
pub struct ByIterator;

impl ByIterator {
    /// A cursor that is `head`.
    #[inline]
    pub fn start<I: IntoIterator>(self, head: I) -> Walk<OwnedIter<I::IntoIter>, Stored> {
        Walk(OwnedIter(head.into_iter()), PhantomData)
    }
}
