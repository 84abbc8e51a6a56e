//! How the type parameters of a scheduler or a task give the type that each tick is lent.
//!
//! A driver outlives the world of any one frame, so `Frame<'a>` cannot be its `W`. It names and stores its scripts as if
//! the world were `Frame<'static>`, and a second parameter lets it resume them in a `Frame<'_>` of any lifetime.
//!
//! Public methods that take the world declare `<'w: 'w>`, which fixes `'w` where the method is named. With `'_`, rustc
//! crashes on `[Scheduler::update, Scheduler::end_of_frame]`, since it has to unify them before it knows the kind.

use core::task::Poll;

use super::{Borrowing, Context, Family, In, Needs, Resume, Yieldable, stop_by_hand};

/// The [`WorldKind`] of a world that borrows, such as a context that is made anew for each frame.
///
/// Write it after the world: `Scheduler<Frame<'static>, borrowing!(Frame<'_>)>`. Then call `borrowing` in place of `new`.
/// The lifetimes that the type leaves out all become one, which may differ at each `tick`.
///
/// ```
/// use coroutine_runtime::{self as co, Task};
///
/// struct Frame<'a> {
///     lines: &'a mut Vec<u32>,
/// }
///
/// type AnyFrame = co::borrowing!(Frame<'_>);
///
/// #[co::coroutine]
/// fn count(#[world] cx: &mut Frame<'_>) {
///     for number in 0..3 {
///         cx.lines.push(number);
///         yield_!();
///     }
/// }
///
/// let mut task: Task<_, Frame<'static>, AnyFrame> = Task::borrowing(count());
/// for number in 0..3 {
///     let mut lines = Vec::new();
///     task.tick(0.1, &mut Frame { lines: &mut lines });
///     assert_eq!(lines, [number]);
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let sched: co::Scheduler<Frame<'static>, AnyFrame> = co::Scheduler::borrowing();
/// let mut lines = Vec::new();
/// sched.execute_once(count(), &mut Frame { lines: &mut lines });
/// sched.tick(0.1, &mut Frame { lines: &mut lines });
/// assert_eq!(lines, [0, 1]);
/// # }
/// ```
#[macro_export]
macro_rules! borrowing {
    ($world:ty) => {
        $crate::Borrowing<fn(&()) -> $world>
    };
}

/// Says how the `W` of a scheduler or a task gives the type that it is lent: [`Owned`], or [`borrowing!`].
///
/// The trait is sealed. Name it to write a function that takes a scheduler of either kind.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not go with the world `{W}`",
    note = "for a world that borrows, write `<Frame<'static>, borrowing!(Frame<'_>)>`; for any other, write the world alone"
)]
pub trait WorldKind<W>: sealed::Sealed + 'static {
    /// What `tick` is lent.
    type World<'w>;

    /// What a coroutine that runs in this world needs.
    #[doc(hidden)]
    type Needs: Needs;
}

/// The default [`WorldKind`]: the world is `W` itself.
#[derive(Debug)]
pub enum Owned {}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Owned {}
    impl<F> Sealed for super::Borrowing<F> {}
}

impl<W> WorldKind<W> for Owned {
    type World<'w> = W;
    type Needs = In<W>;
}

#[diagnostic::do_not_recommend]
impl<F: for<'w> Family<'w> + 'static> WorldKind<<F as Family<'static>>::Of> for Borrowing<F> {
    type World<'w> = <F as Family<'w>>::Of;
    type Needs = Self;
}

/// Can be yielded in the world `W`, and resumed in whatever `K` makes of it.
///
/// With the default `K`, this is the same as [`Yieldable`].
// A bound with `for<'w>` cannot be a supertrait without making `C::Output` ambiguous, so methods stand in for it.
#[diagnostic::on_unimplemented(
    message = "this cannot run in the world `{W}`",
    label = "expected a wait, or a call to a coroutine that runs in this world"
)]
pub trait RunsIn<W, K: WorldKind<W> = Owned>: Yieldable<W> {
    /// [`Resume::resume`].
    #[doc(hidden)]
    fn resume_pending(
        pending: &mut Self::Pending,
        world: &mut K::World<'_>,
        cx: &mut Context<'_>,
    ) -> Poll<Self::Output>;

    /// [`Resume::clean_up`].
    #[doc(hidden)]
    fn clean_up_pending(pending: &mut Self::Pending, world: &mut K::World<'_>, cx: &mut Context<'_>);

    /// Halts it and runs its cleanups, with no scheduler.
    #[doc(hidden)]
    fn stop_pending(pending: &mut Self::Pending, world: &mut K::World<'_>, cx: &mut Context<'_>);
}

impl<W, K: WorldKind<W>, C, P, T> RunsIn<W, K> for C
where
    C: Yieldable<W, Pending = P, Output = T>,
    P: for<'w> Resume<K::World<'w>, Output = T>,
{
    #[inline(always)]
    fn resume_pending(pending: &mut P, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Poll<T> {
        pending.resume(world, cx)
    }

    #[inline]
    fn clean_up_pending(pending: &mut P, world: &mut K::World<'_>, cx: &mut Context<'_>) {
        pending.clean_up(world, cx);
    }

    #[inline]
    fn stop_pending(pending: &mut P, world: &mut K::World<'_>, cx: &mut Context<'_>) {
        stop_by_hand(pending, world, cx);
    }
}
