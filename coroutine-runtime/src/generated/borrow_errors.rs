//! Questions about types, by which generated code gives a clear error for a borrow that crosses a yield.
//!
//! The borrow checker rejects every such borrow, but with several messages about the generated closure. It does not run
//! after a type error. So where the syntax suggests such a borrow, generated code asks method lookup about the types
//! involved, and makes a type error with its own message if every answer is [`Yes`].
//!
//! Lifetimes cannot be asked about, so a question says [`No`] unless it is sure, and leaves the rest to the checker.

use core::marker::PhantomData;
use core::{cell, iter, slice, str};

use super::choice::{No, Yes};
use super::early_release::Witness;
use crate::call::{Call, Starter};
use crate::protocol::for_tuples;

/// Makes the borrow checker blame this call for a kept value that borrows. Its error quotes the line of the bound.
#[inline(always)]
pub fn kept_across_a_yield<T>(_value: &T)
where
    T: 'static, // A borrow cannot cross a yield. Keep an index or an owned copy, or write `move` on a closure.
{
}

/// The same, for the arguments of a call to a coroutine.
pub trait KeepsArguments<Args> {
    /// Does nothing.
    #[inline(always)]
    fn __co_keeps_its_arguments(&self)
    where
        Args: 'static, // A child cannot keep a borrow. Pass `lend!(..)` to a `#[lent]` parameter, or an owned copy.
    {
    }
}

impl<S: Starter, R> KeepsArguments<S::Args> for Call<S, R> {}

/// Method lookup falls back to this, for what a plain function returned.
pub trait MayNotKeepArguments {
    /// Does nothing.
    #[inline(always)]
    fn __co_keeps_its_arguments(&self) {}
}

impl<T> MayNotKeepArguments for &T {}

/// The question `Q` about the type `T`.
pub struct Question<Q, T: ?Sized>(PhantomData<Q>, PhantomData<T>);

impl<T: ?Sized> Witness<T> {
    /// Asks `question` about `T`.
    pub fn ask<Q>(&self, _question: Q) -> Question<Q, T> {
        Question(PhantomData, PhantomData)
    }
}

/// Method lookup tries this first.
pub trait Exception {
    /// No.
    fn __co_answer(&self) -> No {
        No
    }
}

/// Tried next.
pub trait Rule {
    /// Yes.
    fn __co_answer(&self) -> Yes {
        Yes
    }
}

/// Method lookup falls back to this.
pub trait Otherwise {
    /// No.
    fn __co_answer(&self) -> No {
        No
    }
}

impl<Q, T: ?Sized> Otherwise for Question<Q, T> {}

/// Declares each question, the bound of the types that answer yes, and the types that are excepted from that.
///
/// A type that an earlier error left unknown fits any impl. Every question has an exception for it to fit, so that one
/// mistake gives one error.
macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident: [$($bound:tt)*] except $($except:ty),+;)+) => {$(
        $(#[$doc])*
        pub struct $name;

        impl<T: $($bound)*> Rule for &Question<$name, T> {}
        $(impl<T: ?Sized> Exception for &&Question<$name, $except> {})+
    )+};
}

questions! {
    /// Whether a borrow of it, or through it, borrows the variable itself.
    IsNoReference: [?Sized] except &T, &mut T;
    /// Whether a closure that names it without `move` has to borrow it.
    IsCopied: [Copy] except &T, &mut T;
    /// Whether it is a type of std's whose methods lend out what it owns.
    IsOwner: [Owner + ?Sized] except &T;
    /// Whether it has a lifetime. The one inside a reference to a reference may be `'static`.
    IsBorrow: [Borrow] except &&T, &mut &T;
    /// Whether it is a borrow that is never `'static` in practice.
    IsMutableBorrow: [MutableBorrow] except &T;
    /// Whether it is a call to a coroutine, which keeps its arguments.
    IsCall: [CallOf] except &T;
    /// Whether it is such a call, whose first argument is a reference.
    BorrowsReceiver: [CallOf<Args: StartsWithReference>] except &T;
}

pub trait Owner {}
pub trait Borrow {}
pub trait MutableBorrow {}
pub trait StartsWithReference {}

pub trait CallOf {
    type Args;
}

impl<S: Starter, R> CallOf for Call<S, R> {
    type Args = S::Args;
}

macro_rules! starts_with_reference {
    ($first_index:tt $First:ident $FirstT:ident $first:ident $(, $index:tt $X:ident $T:ident $ordinal:ident)*) => {
        impl<$First: ?Sized, $($X),*> StartsWithReference for (&$First, $($X),*) {}
        impl<$First: ?Sized, $($X),*> StartsWithReference for (&mut $First, $($X),*) {}
    };
}

for_tuples!(starts_with_reference);

macro_rules! implement {
    ($($trait:ident for $([$($generics:tt)*] $type:ty),+;)+) => {$($(
        impl<$($generics)*> $trait for $type {}
    )+)+};
}

implement! {
    Owner for [T] [T], [T, const N: usize] [T; N], [] str, [T] Option<T>, [T: ?Sized] cell::RefCell<T>;
    MutableBorrow for [T: ?Sized] &mut T, [T: ?Sized] Option<&mut T>, [T] slice::IterMut<'_, T>,
        [T: ?Sized] cell::RefMut<'_, T>;
    Borrow for [T: ?Sized] &T, [T: ?Sized] &mut T, [B: Borrow] Option<B>, [B: Borrow, E] Result<B, E>,
        [B: Borrow] (usize, B), [T: ?Sized] cell::Ref<'_, T>, [T: ?Sized] cell::RefMut<'_, T>,
        [T] slice::Iter<'_, T>, [T] slice::IterMut<'_, T>, [] str::Chars<'_>, [] str::Lines<'_>,
        [] str::SplitWhitespace<'_>, [B: Borrow] iter::Enumerate<B>, [B: Borrow] iter::Rev<B>,
        [B: Borrow] iter::Cycle<B>, [B: Borrow] iter::Skip<B>, [B: Borrow] iter::Take<B>,
        [B: Borrow, F] iter::Filter<B, F>, [B: Borrow + Iterator] iter::Peekable<B>;
}

#[cfg(feature = "alloc")]
mod with_alloc {
    use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};
    use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};

    use super::{Borrow, Owner};

    implement! {
        Owner for [T] Vec<T>, [T] VecDeque<T>, [T] BinaryHeap<T>, [K, V] BTreeMap<K, V>, [T] BTreeSet<T>, [] String,
            [O: Owner + ?Sized] Box<O>, [O: Owner + ?Sized] Rc<O>;
        Borrow for [B: Borrow] Vec<B>, [B: Borrow] VecDeque<B>;
    }
}

#[cfg(feature = "std")]
mod with_std {
    use std::collections::{HashMap, HashSet};
    use std::sync::{Arc, Mutex, MutexGuard, RwLock, RwLockReadGuard, RwLockWriteGuard};

    use super::{Borrow, Owner};

    implement! {
        Owner for [K, V, S] HashMap<K, V, S>, [T, S] HashSet<T, S>, [T: ?Sized] Mutex<T>, [T: ?Sized] RwLock<T>,
            [O: Owner + ?Sized] Arc<O>;
        Borrow for [T: ?Sized] MutexGuard<'_, T>, [T: ?Sized] RwLockReadGuard<'_, T>,
            [T: ?Sized] RwLockWriteGuard<'_, T>;
    }
}
