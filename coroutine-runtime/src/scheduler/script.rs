//! What a scheduler accepts.

use alloc::vec::Vec;
use core::fmt::Debug;

use super::failure::Cause;
use crate::combinators::winner::{NoBranch, Winner};
use crate::generated::returns::Never;
use crate::protocol::rollback::first_blocker;
use crate::protocol::{Context, Owned, Rollback, RunsIn, WorldKind, for_tuples};

/// Anything that a [`Scheduler<W>`](super::Scheduler) can run: a call, a combinator or a wait whose result is a
/// [`ScriptOutput`] and that borrows nothing.
///
/// It is implemented for all of those. Name it to write a function that starts or returns a script.
#[diagnostic::on_unimplemented(
    message = "this cannot be started in a scheduler whose world is `{W}`",
    label = "expected a call to a coroutine, such as `my_script()`",
    note = "a coroutine function needs `#[coroutine]`, and `(..)` to call it",
    note = "it has to return `()`, `Option<()>` or `Result<(), E>`, and its `#[world]`, if it has one, has to be `{W}`"
)]
pub trait Script<W, K: WorldKind<W> = Owned>:
    RunsIn<W, K, Output: ScriptOutput, Pending: Rollback + 'static> + Rollback + 'static
{
}

impl<W, K: WorldKind<W>, C> Script<W, K> for C where
    C: RunsIn<W, K, Output: ScriptOutput, Pending: Rollback + 'static> + Rollback + 'static
{
}

/// The name of what keeps `C` out of a snapshot, before or after it has begun.
pub(crate) const fn blocked_by<W, K: WorldKind<W>, C: Script<W, K>>() -> Option<&'static str> {
    first_blocker(&[C::BLOCKED_BY, C::Pending::BLOCKED_BY])
}

/// What a top-level coroutine may return: `()`, `Option<()>` or `Result<(), E>` with `E: Debug`.
///
/// `None` counts as finished, and an `Err` is a [`Failure`](super::Failure). An `all` or a `race` whose branches
/// all evaluate to `()` may be started too. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a scheduler has nowhere to put a result of type `{Self}`",
    label = "this evaluates to `{Self}`",
    note = "a top-level coroutine returns `()`, `Option<()>` or `Result<(), E>` with `E: Debug`",
    note = "to use or discard another result, yield this from a coroutine that returns one of those"
)]
pub trait ScriptOutput: Conclude {}

/// Seals [`ScriptOutput`].
pub trait Conclude {
    /// Consumes the result of the coroutine that `cx` was lent to, and tells whether it failed.
    fn conclude(self, cx: &mut Context<'_>) -> Result<(), Cause>;
}

macro_rules! never_fails {
    ($($type:ty),*) => {$(
        impl ScriptOutput for $type {}

        impl Conclude for $type {
            #[inline]
            fn conclude(self, _: &mut Context<'_>) -> Result<(), Cause> {
                Ok(())
            }
        }
    )*};
}

never_fails!((), Option<()>, Never);

impl<E: Debug + 'static> ScriptOutput for Result<(), E> {}

impl<E: Debug + 'static> Conclude for Result<(), E> {
    #[inline]
    fn conclude(self, _: &mut Context<'_>) -> Result<(), Cause> {
        self.map_err(Cause::returned)
    }
}

/// A result that holds no data. An `all` or a `race` of these can be started directly, since nothing is thrown away.
pub trait UnitLike {}

impl UnitLike for () {}
impl UnitLike for NoBranch {}
impl UnitLike for Never {}

macro_rules! unit_like_output {
    ([$($generics:tt)+] $type:ty) => {
        impl<$($generics)+> UnitLike for $type {}

        #[diagnostic::do_not_recommend]
        impl<$($generics)+> ScriptOutput for $type {}

        #[diagnostic::do_not_recommend]
        impl<$($generics)+> Conclude for $type {
            #[inline]
            fn conclude(self, _: &mut Context<'_>) -> Result<(), Cause> {
                Ok(())
            }
        }
    };
}

macro_rules! unit_like_tuple {
    ($($index:tt $X:ident $T:ident $ordinal:ident),+) => {
        unit_like_output!([$($X: UnitLike),+] ($($X,)+));
    };
}

for_tuples!(unit_like_tuple);
unit_like_output!([T: UnitLike, const N: usize] [T; N]);
unit_like_output!([T: UnitLike] Vec<T>);
unit_like_output!([T: UnitLike] (usize, T));
unit_like_output!(
    [A: UnitLike, B: UnitLike, C: UnitLike, D: UnitLike, E: UnitLike, F: UnitLike, G: UnitLike, H: UnitLike]
    Winner<A, B, C, D, E, F, G, H>
);
