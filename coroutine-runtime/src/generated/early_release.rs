//! The warning for a value with a destructor that is dropped at a yield, and not where plain Rust drops it.
//!
//! Generated code calls `witness.search().__co_next().__co_next().dropped_early()`. Each `__co_next` looks at the first
//! type on a list, and returns a type that stands for the rest of the search. No trait can say "has no destructor", so
//! the three cases are three methods, which lookup tries in turn through `Deref`.
//!
//! The methods of [`Found`] are deprecated, because on stable Rust that is the only way for a library to cause a
//! warning. None of this ever runs.

use core::marker::PhantomData;
use core::ops::Deref;

use super::locals::unreachable;
use super::owners::Holds;

/// Carries the type of one value, for method lookup to choose by. It is only used in code that never runs.
pub struct Witness<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Witness<T> {
    /// A witness of a type yet to be inferred.
    #[inline]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Self(PhantomData)
    }

    /// Makes the compiler infer `T` from `value`.
    pub fn observe(&self, _value: &T) {}

    /// Begins to look for a destructor in `T`.
    pub fn search(&self) -> Search<T, NotFound<impl Inferred<()> + use<T>>> {
        Search::<T, NotFound<()>>(PhantomData, PhantomData)
    }
}

/// A search that has yet to look at `T`, and then at `Rest`.
pub struct Search<T: ?Sized, Rest, const CASE: u8 = 0>(PhantomData<T>, PhantomData<Rest>);

/// A search that has found a destructor.
pub struct Found;

/// A search that has nothing left to look at.
pub struct NotFound<Guess>(PhantomData<Guess>);

/// Keeps a case away from a type that is not inferred yet, as that of `big * 2` may wait for the default integer.
///
/// Lookup would take the case on trust, and fail later. But asked whether an `impl Inferred<()>` is `Inferred<T>`,
/// rustc takes an unknown `T` for `()`, which fits neither case. It forgets that guess when it goes on to the next.
pub trait Inferred<T: ?Sized> {}

impl<T: ?Sized, Any> Inferred<T> for Any {}

/// Reaches the `impl Inferred<()>` at the end of a search, since that type has no name.
pub trait Ends {
    /// That type.
    type Guess;
}

impl<T: ?Sized, Rest: Ends> Ends for Search<T, Rest> {
    type Guess = Rest::Guess;
}

impl<Guess> Ends for NotFound<Guess> {
    type Guess = Guess;
}

impl<T: ?Sized + Holds<Rest>, Rest: Ends<Guess: Inferred<T>>> Search<T, Rest, 0> {
    /// Looks inside one of std's types.
    pub fn __co_next(&self) -> T::Parts {
        unreachable()
    }
}

#[expect(drop_bounds, reason = "it is the type's own destructor that matters, not its fields'")]
impl<T: ?Sized + Drop, Rest: Ends<Guess: Inferred<T>>> Search<T, Rest, 1> {
    /// Stops at a destructor.
    pub fn __co_next(&self) -> Found {
        Found
    }
}

impl<T: ?Sized, Rest> Search<T, Rest, 2> {
    /// Passes over any other type.
    pub fn __co_next(&self) -> Rest {
        unreachable()
    }
}

impl<T: ?Sized, Rest> Deref for Search<T, Rest, 0> {
    type Target = Search<T, Rest, 1>;

    fn deref(&self) -> &Self::Target {
        unreachable()
    }
}

impl<T: ?Sized, Rest> Deref for Search<T, Rest, 1> {
    type Target = Search<T, Rest, 2>;

    fn deref(&self) -> &Self::Target {
        unreachable()
    }
}

impl<T: ?Sized, Rest> Search<T, Rest> {
    /// No warning, since the search was cut short.
    pub fn dropped_early(&self) {}
    /// The same.
    pub fn temporary_dropped_early(&self) {}
}

impl<Guess> NotFound<Guess> {
    /// Stays as it is.
    pub fn __co_next(self) -> Self {
        self
    }
    /// No warning.
    pub fn dropped_early(self) {}
    /// No warning.
    pub fn temporary_dropped_early(self) {}
}

impl Found {
    /// Stays as it is.
    pub fn __co_next(self) -> Self {
        self
    }
    /// Warns of a local.
    #[deprecated = "this local has a destructor and is not used after a yield, so it is dropped there and not at the \
                    end of its scope: put `#[keep]` on its `let` to keep it, or `drop(..)` it before the yield"]
    pub fn dropped_early(self) {}
    /// Warns of a temporary.
    #[deprecated = "this temporary has a destructor, and is dropped by the next yield and not where plain Rust drops \
                    it: give it a name with `#[keep] let`, or finish with it in a statement of its own"]
    pub fn temporary_dropped_early(self) {}
}

/// Leaves out the field of a tuple that may have been moved. `Position` is `()`, in a one-tuple for each earlier field.
pub fn without_field<Position, S: WithoutField<Position>>(_search: S, _: Position) -> S::Others {
    unreachable()
}

/// A search through the fields of a tuple.
pub trait WithoutField<Position> {
    /// The same, with `()` in place of one.
    type Others;
}

impl<T: ?Sized, Rest> WithoutField<()> for Search<T, Rest> {
    type Others = Search<(), Rest>;
}

impl<T: ?Sized, Rest: WithoutField<Position>, Position> WithoutField<(Position,)> for Search<T, Rest> {
    type Others = Search<T, Rest::Others>;
}

impl<Position> WithoutField<Position> for Found {
    type Others = Self;
}

impl<Position, Guess> WithoutField<Position> for NotFound<Guess> {
    type Others = Self;
}
