//! A child on the heap, so that a coroutine can yield itself.

use alloc::boxed::Box;
use core::fmt;
use core::task::Poll;

use super::clone_option::rollback_by_option;
use super::{Call, Machine, NotCloneable, OutputOf, Running, Starter};
use crate::combinators::chain::chainable;
use crate::protocol::{Context, FoundIn, Next, Resume, Sealed, ShowsLocals, Suspended, Yieldable, suspended_as};

/// A call whose state will lie on the heap. Made by [`Call::boxed`].
#[must_use = "a coroutine does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct Boxed<S: Starter, R = NotCloneable>(pub(crate) Call<S, R>);

/// The state of a [`Boxed`] call.
pub struct BoxedRun<S: Starter, R>(pub(crate) Box<Running<S, R>>);

impl<S: Starter, R> Call<S, R> {
    /// Puts the state on the heap when it starts, as a recursive call needs. `clone`, `save` and `debug` still hold.
    ///
    /// ```
    /// use coroutine_runtime as co;
    ///
    /// #[co::coroutine]
    /// fn split(depth: u32) -> u32 {
    ///     yield_!();
    ///     if depth == 0 {
    ///         return 1;
    ///     }
    ///     yield_!(split(depth - 1).boxed()) + yield_!(split(depth - 1).boxed())
    /// }
    ///
    /// let (mut run, time) = (split(3).start(), co::Time::new());
    /// while let co::Step::Yield(_) = run.resume(&mut (), &time) {}
    /// ```
    pub fn boxed(self) -> Boxed<S, R> {
        Boxed(self)
    }
}

impl<S: Starter<Args: Clone>, R> Clone for Boxed<S, R> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Starter, R> fmt::Debug for Boxed<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<S: Starter<Machine: Clone>, R> Clone for BoxedRun<S, R> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Starter, R> Sealed for Boxed<S, R> {}

impl<W, S: Starter<Machine: Machine<Needs: FoundIn<W>>>, R> Yieldable<W> for Boxed<S, R> {
    type Output = OutputOf<S>;
    type Pending = BoxedRun<S, R>;
    const NAME: Option<&'static str> = Some(S::INFO.name);

    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        let (running, next) = Yieldable::<W>::begin(self.0, cx);
        (BoxedRun(Box::new(running)), next)
    }
}

impl<S: Starter<Machine: ShowsLocals>, R> ShowsLocals for BoxedRun<S, R> {}

impl<S: Starter, R> Suspended for BoxedRun<S, R> {
    suspended_as!(0);
}

impl<W, S: Starter<Machine: Machine<Needs: FoundIn<W>>>, R> Resume<W> for BoxedRun<S, R> {
    type Output = OutputOf<S>;

    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<Self::Output> {
        Resume::resume(&mut *self.0, world, cx)
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        self.0.clean_up(world, cx);
    }
}

rollback_by_option!(Boxed);
rollback_by_option!(BoxedRun);

chainable!([S: Starter, R] Boxed<S, R>);
