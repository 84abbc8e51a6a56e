//! What generated code calls to start a loop and to step it, for either choice.
//!
//! For `No`, the code that would walk by position never runs. It still has to have the types that the user's methods
//! expect, so those methods give back what they are given.

use core::marker::PhantomData;

use super::nested::Owning;
use super::owned::Beside;
use super::text::{Text, TextView};
use super::views::{Collection, Fresh, Indices, View, fresh};
use super::{Current, Cursor, Walk};
use crate::generated::choice::{Choice, No, Probe, Yes};
use crate::generated::locals::unreachable;

/// The state of a loop that is walked by position.
#[derive(Clone)]
pub struct Position<C>(pub(crate) C);

impl<C> Position<C> {
    /// The item that the loop is at, borrowed afresh from `source`.
    #[inline]
    pub fn __co_current<S>(&self, mut source: S) -> C::Again
    where
        C: Current<S>,
    {
        self.0.current(&mut source).unwrap_or_else(|| crate::generated::locals::borrow_is_gone())
    }
}

/// Gives a loop that keeps its iterator the method of `Position`, for the code that never runs.
pub trait KeepsIterator: Iterator {
    /// Is never called.
    fn __co_current<S>(&self, _source: S) -> Self::Item {
        unreachable()
    }
}

impl<I: Iterator> KeepsIterator for I {}

impl Yes {
    /// Walks a view whose items are found by their index.
    #[inline]
    pub fn items<V: View>(self, view: V) -> Walk<Indices, Fresh<V>> {
        Walk { cursor: Indices::new(view.len()), source: fresh(view) }
    }

    /// Walks the view of `text` that `args` make.
    #[inline]
    pub fn text<'a, V: TextView<'a>>(self, text: impl Text<'a>, _view: V, args: V::Args) -> Walk<V::Cursor, V::Source> {
        V::walk(text.text(), args)
    }

    /// The iterator of a side of `zip` or `chain` that is no view. It is kept beside the cursor.
    #[inline]
    pub fn own<I: IntoIterator>(self, side: I) -> I::IntoIter {
        side.into_iter()
    }

    /// Walks what [`Self::own`] gave.
    #[inline]
    pub fn beside<I>(self, side: &mut I) -> Walk<Beside, &mut I> {
        Walk { cursor: Beside, source: side }
    }

    /// Lends an adaptor a value that is kept beside the cursor.
    #[inline]
    pub fn lend<T>(self, value: &mut T) -> &mut T {
        value
    }

    /// Marks the items as values of their own, for `flatten`.
    #[inline]
    pub fn owning<C, S>(self, walk: Walk<C, S>) -> Owning<C, S> {
        Owning(walk)
    }

    /// Stands for an adaptor's count in a step, since the cursor has the real one.
    #[inline]
    pub fn count(self) -> usize {
        1
    }

    /// What the state keeps of a head.
    #[inline]
    pub fn start<C, S, I>(self, head: Result<Walk<C, S>, I>) -> Position<C> {
        Position(head.unwrap_or_else(|_| unreachable()).cursor)
    }

    /// The next item, from a head that was made again.
    #[inline]
    pub fn next<C: Cursor<S>, S>(self, position: &mut Position<C>, head: Option<Walk<C, S>>) -> Option<C::Item> {
        position.0.next(&mut head?.source)
    }
}

#[expect(missing_docs, reason = "each stands for the method of `Yes` with its name")]
impl No {
    pub fn items<V>(self, view: V) -> V {
        view
    }

    pub fn text<T, V, A>(self, _text: T, view: V, _args: A) -> V {
        view
    }

    pub fn own<I>(self, side: I) -> I {
        side
    }

    pub fn beside<I>(self, _side: &mut I) -> I {
        unreachable()
    }

    pub fn lend<T>(self, _value: &mut T) -> T {
        unreachable()
    }

    pub fn owning<I>(self, iterator: I) -> I {
        iterator
    }

    pub fn count<T>(self) -> T {
        unreachable()
    }

    #[inline]
    pub fn start<W, I>(self, head: Result<W, I>) -> I {
        head.err().unwrap_or_else(|| unreachable())
    }

    #[inline]
    pub fn next<I: Iterator, W>(self, iterator: &mut I, _head: Option<W>) -> Option<I::Item> {
        iterator.next()
    }
}

/// What the probe of a view found.
#[derive(Default)]
pub struct Found<Known, Slow, Hashed> {
    /// Whether it is one of std's, on one of std's collections.
    pub is_known: Known,
    /// Whether finding an item takes longer the further on it is.
    pub is_slow: Slow,
    /// Whether its order depends on a hasher.
    pub is_hashed: Hashed,
}

/// Method lookup tries this first: the probe has a collection and a view of it.
pub trait IsView {
    /// Whether finding an item takes longer the further on it is.
    type IsSlow: Choice;
    /// Whether its order depends on a hasher.
    type IsHashed: Choice;

    /// Says so.
    #[inline]
    fn __co_view(&self) -> Found<Yes, Self::IsSlow, Self::IsHashed> {
        Found::default()
    }
}

impl<T: Collection + ?Sized, V: View> IsView for Probe<(&T, V)> {
    type IsSlow = V::IsSlow;
    type IsHashed = V::IsHashed;
}

/// The probe of a view of text has its arguments too.
impl<'a, T: Collection + ?Sized, V: TextView<'a>, A> IsView for Probe<(&T, V, A)> {
    type IsSlow = No;
    type IsHashed = No;
}

/// Method lookup falls back to this, after one more autoref.
pub trait IsNoView {
    /// Says so.
    #[inline]
    fn __co_view(&self) -> Found<No, No, No> {
        Found::default()
    }
}

impl<T> IsNoView for &Probe<T> {}

/// A borrow of text, as the source from which [`Position::__co_current`] takes a piece.
pub struct TextSource<'a, T>(pub(super) T, PhantomData<&'a str>);

/// Makes one.
#[inline]
pub fn text_source<'a, T>(text: T) -> TextSource<'a, T> {
    TextSource(text, PhantomData)
}
