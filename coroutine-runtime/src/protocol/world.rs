//! Which world a coroutine needs. Marker types keep "any" and "exactly this" from overlapping.

use core::fmt;
use core::marker::PhantomData;

/// What a coroutine asks of its parent's world.
pub trait Needs {
    /// The world as the coroutine and its children see it. `'w` is for a world that borrows.
    type View<'w>;
    /// What its `#[lent]` parameters are given at a resume. The default lends nothing.
    type Loans<'l>: Default;
}

/// The need is met by the world `W`.
#[diagnostic::on_unimplemented(
    message = "this coroutine needs a world that is not `{W}`",
    label = "its `#[world]` or `#[scheduler]` parameter names another type",
    note = "if the world here is `NoWorld`, add a `#[world]` parameter to the coroutine that yields it",
    note = "`CoroutineMgr` has the world `()`: use a `Scheduler<World>` for any other",
    note = "to run a script written for one part of the world, use `call.map_world(..)`"
)]
pub trait FoundIn<W>: Needs {
    /// Gives `work` the world, or a [`NoWorld`] if the coroutine has no `#[world]` parameter.
    fn with_view<T>(world: &mut W, work: impl FnOnce(&mut Self::View<'_>) -> T) -> T;
}

/// The world of a coroutine that has no `#[world]` parameter.
pub struct NoWorld;

/// Runs in any world.
pub struct Anywhere;

/// Runs in the world `W` alone.
pub struct In<W>(PhantomData<fn(&mut W)>);

/// A world that borrows, at every lifetime. Write it with [`borrowing!`](crate::borrowing).
pub struct Borrowing<F>(PhantomData<fn(&mut F)>);

impl<F> fmt::Debug for Borrowing<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Borrowing")
    }
}

impl Needs for Anywhere {
    type View<'w> = NoWorld;
    type Loans<'l> = ();
}

impl<W> Needs for In<W> {
    type View<'w> = W;
    type Loans<'l> = ();
}

impl<F: for<'w> Family<'w>> Needs for Borrowing<F> {
    type View<'w> = <F as Family<'w>>::Of;
    type Loans<'l> = ();
}

impl<W> FoundIn<W> for Anywhere {
    #[inline(always)]
    fn with_view<T>(_: &mut W, work: impl FnOnce(&mut Self::View<'_>) -> T) -> T {
        work(&mut NoWorld)
    }
}

impl<W> FoundIn<W> for In<W> {
    #[inline(always)]
    fn with_view<T>(world: &mut W, work: impl FnOnce(&mut Self::View<'_>) -> T) -> T {
        work(world)
    }
}

impl<'w, F: for<'any> Family<'any>> FoundIn<<F as Family<'w>>::Of> for Borrowing<F> {
    #[inline(always)]
    fn with_view<T>(world: &mut <F as Family<'w>>::Of, work: impl FnOnce(&mut Self::View<'_>) -> T) -> T {
        work(world)
    }
}

/// A type with one lifetime left open, written `fn(&()) -> Frame<'_>`.
///
/// Elision gives the argument's lifetime to each one that the result leaves out, so no macro has to rewrite the type.
pub trait Family<'w> {
    /// The type at that lifetime.
    type Of;
}

impl<'w, F: FnOnce(&'w ()) -> T, T> Family<'w> for F {
    // Not `T`, which rustc infers too late for the generated closures to take every lifetime.
    type Of = F::Output;
}
