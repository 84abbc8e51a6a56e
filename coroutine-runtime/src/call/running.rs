//! A started coroutine, and driving one by hand.

use core::marker::PhantomData;
use core::task::Poll;

use super::{Machine, NotCloneable, OutputOf, Signature, Starter};
use crate::protocol::{
    Context, FoundIn, Inspector, Resume, ShowsLocals, Suspended, WaitOp, halt_on_unwind, stop_by_hand,
};
use crate::time::{Time, Wait};

/// The state of a started coroutine, with its children inline. Made by [`Call::start`](super::Call::start).
///
/// It is an ordinary movable value, and is `Clone + Send + Sync` under the `clone` option. Dropping it stops the
/// coroutine.
#[must_use = "a coroutine does nothing until it is resumed"]
pub struct Running<S: Starter, R = NotCloneable> {
    pub(crate) machine: S::Machine,
    rollback: PhantomData<R>,
}

/// What one [`Running::resume`] returns: the coroutine has either yielded a wait, or ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "the coroutine must not be resumed before its wait is over, nor after it is done"]
pub enum Step<T> {
    /// It suspended. Resume it once the wait is over.
    Yield(Wait),
    /// It returned.
    Done(T),
}

impl<S: Starter, R> Running<S, R> {
    #[inline]
    pub(crate) fn new(machine: S::Machine) -> Self {
        Self { machine, rollback: PhantomData }
    }

    /// Runs to the next wait or to the end. The caller keeps the clock, and resumes it when the wait is over.
    ///
    /// `world` has the type of the function's `#[world]` parameter. If it has none, pass `&mut ()`.
    ///
    /// # Panics
    ///
    /// If the coroutine has ended. A panic in its body ends it, and passes to the caller.
    #[inline]
    pub fn resume<W>(&mut self, world: &mut W, time: &Time) -> Step<OutputOf<S>>
    where
        <S::Machine as Signature>::Needs: FoundIn<W>,
    {
        let mut cx = Context::by_hand(time);
        let poll = halt_on_unwind(self, |running| {
            let poll = Resume::resume(running, world, &mut cx);
            cx.raise_fault(running);
            poll
        });
        match poll {
            Poll::Ready(output) => Step::Done(output),
            Poll::Pending => Step::Yield(cx.into_wait()),
        }
    }

    /// Ends the coroutine and runs its `finally` cleanups, which dropping it does not.
    pub fn stop<W>(&mut self, world: &mut W, time: &Time)
    where
        <S::Machine as Signature>::Needs: FoundIn<W>,
    {
        stop_by_hand(self, world, &mut Context::by_hand(time));
    }
}

impl<S: Starter<Machine: Clone>, R> Clone for Running<S, R> {
    #[inline]
    fn clone(&self) -> Self {
        Self::new(self.machine.clone())
    }
}

impl<S: Starter<Machine: ShowsLocals>, R> ShowsLocals for Running<S, R> {}

impl<S: Starter, R> Suspended for Running<S, R> {
    fn halt(&mut self) -> bool {
        self.machine.halt()
    }

    fn visit_waits(&mut self, op: WaitOp<'_>) {
        self.machine.visit_waits(op);
    }

    #[inline]
    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter(S::INFO.name);
        self.machine.inspect(S::INFO, inspector);
        inspector.leave();
    }
}

impl<W, S: Starter<Machine: Machine<Needs: FoundIn<W>>>, R> Resume<W> for Running<S, R> {
    type Output = OutputOf<S>;

    #[inline]
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<Self::Output> {
        <S::Machine as Signature>::Needs::with_view(
            world,
            #[inline(always)]
            |view| self.machine.resume(S::INFO, view, Default::default(), cx),
        )
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        <S::Machine as Signature>::Needs::with_view(world, |view| self.machine.clean_up(view, Default::default(), cx));
    }
}
