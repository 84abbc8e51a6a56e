//! A choice that the compiler makes by types: whether a borrow is made again, or is kept as it is.
//!
//! The macro cannot tell `text.lines()`, which borrows, from `reader.lines()`, which consumes. So it writes the code
//! for both, and probes give the choice the type [`Yes`] or [`No`]:
//!
//! ```text
//! if holds(choice) { if_yes(choice, 0); MAKE IT AGAIN } else { if_no(choice, 0); KEEP IT }
//! ```
//!
//! In the branch that is not taken, the first call returns `!`. The borrow checker skips what follows such a call, so
//! each branch may move and borrow as if the other were not there. [`super::dead_code`] explains the `0`.

use core::marker::PhantomData;

use super::dead_code::Late;
use super::locals::unreachable;

/// The borrow is made again.
#[derive(Clone, Copy, Default)]
pub struct Yes;

/// It is kept as it is.
#[derive(Clone, Copy, Default)]
pub struct No;

/// [`Yes`] or [`No`].
pub trait Choice: Copy + Default {
    /// Whether it is `Yes`.
    const IS_YES: bool;
    /// The opposite.
    type Not: Choice;
    /// Whether either is `Yes`.
    type Or<B: Choice>: Choice;
    /// Whether both are.
    type And<B: Choice>: Choice;
    /// `()` for `Yes`, and `Never` for `No`.
    type Proof<Never>;
    /// `T` for `Yes`, and `()` for `No`.
    type Value<T>;

    /// Gives the proof, for `Yes`.
    fn proof<Never>() -> Option<Self::Proof<Never>>;

    /// Takes a value that is there exactly for `Yes`.
    fn pack<T>(value: Option<T>) -> Self::Value<T>;

    /// Gives it back.
    fn unpack<T>(value: Self::Value<T>) -> Option<T>;

    /// Borrows it.
    fn reach<T>(value: &mut Self::Value<T>) -> Option<&mut T>;
}

impl Choice for Yes {
    const IS_YES: bool = true;
    type Not = No;
    type Or<B: Choice> = Self;
    type And<B: Choice> = B;
    type Proof<Never> = ();
    type Value<T> = T;

    #[inline]
    fn proof<Never>() -> Option<()> {
        Some(())
    }

    #[inline]
    fn pack<T>(value: Option<T>) -> T {
        value.unwrap_or_else(|| unreachable())
    }

    #[inline]
    fn unpack<T>(value: T) -> Option<T> {
        Some(value)
    }

    #[inline]
    fn reach<T>(value: &mut T) -> Option<&mut T> {
        Some(value)
    }
}

impl Choice for No {
    const IS_YES: bool = false;
    type Not = Yes;
    type Or<B: Choice> = B;
    type And<B: Choice> = Self;
    type Proof<Never> = Never;
    type Value<T> = ();

    #[inline]
    fn proof<Never>() -> Option<Never> {
        None
    }

    #[inline]
    fn pack<T>(_: Option<T>) {}

    #[inline]
    fn unpack<T>((): ()) -> Option<T> {
        None
    }

    #[inline]
    fn reach<T>((): &mut ()) -> Option<&mut T> {
        None
    }
}

/// A choice whose type is yet to be inferred.
#[inline]
pub fn undecided<C: Choice>() -> C {
    C::default()
}

/// Makes the compiler infer the type of `choice` from `answer`.
#[inline]
pub fn decide<C: Choice>(_choice: C, _answer: C) {}

/// The opposite.
#[inline]
pub fn not<A: Choice>(_: A) -> A::Not {
    Default::default()
}

/// Whether either is `Yes`.
#[inline]
pub fn or<A: Choice, B: Choice>(_: A, _: B) -> A::Or<B> {
    Default::default()
}

/// Whether both are.
#[inline]
pub fn and<A: Choice, B: Choice>(_: A, _: B) -> A::And<B> {
    Default::default()
}

/// Whether the choice is `Yes`.
#[inline]
pub fn holds<C: Choice>(_: C) -> bool {
    C::IS_YES
}

/// Returns only for `Yes`, and the borrow checker knows it.
#[inline]
pub fn if_yes<C: Choice, I: Late>(_: C, _zero: I) -> C::Proof<I::Never> {
    C::proof().unwrap_or_else(|| unreachable())
}

/// Returns only for `No`, and the borrow checker knows it.
#[inline]
pub fn if_no<C: Choice, I: Late>(choice: C, zero: I) -> <C::Not as Choice>::Proof<I::Never> {
    if_yes(not(choice), zero)
}

/// What the state holds for a local that it keeps only if `C` is `Yes`: the local, or else `()`.
pub struct KeptIf<C, V>(pub V, pub(crate) PhantomData<C>);

impl<C: Choice, V> KeptIf<C, V> {
    /// The local, if it is kept.
    pub(crate) fn get(&self) -> Option<&V> {
        C::IS_YES.then_some(&self.0)
    }
}

/// Stores `local`, which is there exactly if the choice is `Yes`.
#[inline]
pub fn keep_if<C: Choice, T>(_: C, local: Option<T>) -> KeptIf<C, C::Value<T>> {
    KeptIf(C::pack(local), PhantomData)
}

/// Gives back what [`keep_if`] stored, for `Yes`.
#[inline]
pub fn kept_value<C: Choice, T>(_: C, kept: KeptIf<C, C::Value<T>>) -> T {
    C::unpack(kept.0).unwrap_or_else(|| unreachable())
}

/// Borrows what [`keep_if`] stored, for `Yes`.
#[inline]
pub fn kept_mut<C: Choice, T>(_: C, kept: &mut KeptIf<C, C::Value<T>>) -> &mut T {
    C::reach(&mut kept.0).unwrap_or_else(|| unreachable())
}

/// Takes the type of a local from one generated closure to another, if the state has none of it for `No`.
pub struct TypeOf<T>(PhantomData<fn(T)>);

impl<T> TypeOf<T> {
    /// For a type yet to be inferred.
    pub const NEW: Self = Self(PhantomData);

    /// Makes the compiler infer `T` from `value`. It is only used in code that never runs.
    pub fn observe(self, _value: &T) {}
}

impl<T> Clone for TypeOf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for TypeOf<T> {}

/// Carries the type of a value that is never made, for method lookup to choose by.
pub struct Probe<T>(PhantomData<T>);

/// Takes the type of `value`.
#[inline]
pub fn probe<T>(_value: Option<T>) -> Probe<T> {
    Probe(PhantomData)
}

/// Method lookup tries this first: the probe has a borrow of a place that is itself a reference.
pub trait IsReference {
    /// Whether that is a `&` or a raw pointer, so that a borrow through it does not hold the place.
    type IsShared: Choice;

    /// That, and whether it is any reference.
    #[inline]
    fn __co_reference(&self) -> (Self::IsShared, Yes) {
        Default::default()
    }
}

impl<T: ?Sized> IsReference for Probe<&&T> {
    type IsShared = Yes;
}

impl<T: ?Sized> IsReference for Probe<&*const T> {
    type IsShared = Yes;
}

impl<T: ?Sized> IsReference for Probe<&*mut T> {
    type IsShared = Yes;
}

impl<T: ?Sized> IsReference for Probe<&&mut T> {
    type IsShared = No;
}

/// Method lookup falls back to this, after one more autoref.
pub trait IsNoReference {
    /// Neither.
    #[inline]
    fn __co_reference(&self) -> (No, No) {
        (No, No)
    }
}

impl<T> IsNoReference for &Probe<T> {}
