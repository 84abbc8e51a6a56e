//! Scripts under a type that can be named.

use alloc::boxed::Box;
use core::fmt;
use core::task::Poll;

use super::chain::chainable;
use crate::protocol::rollback::no_rollback;
use crate::protocol::{
    Borrowing, Context, Inspector, Next, Owned, Resume, RunsIn, Sealed, ShowsLocals, Suspended, WaitOp, WorldKind,
    Yieldable, suspended_as,
};
use crate::time::Request;

/// Any call or combinator that runs in the world `W` and returns `T`. Made by [`Call::erased`](crate::Call::erased).
///
/// It can be stored, yielded and scheduled. Making one allocates once, and running it does not. It runs once and
/// stays on its thread; [`SharedErased`](crate::SharedErased) lifts both limits. A running erased script cannot be
/// part of a snapshot or a save, even if its function has the option `clone` or `save`.
///
/// ```
/// use coroutine_runtime::{self as co, Erased, Wait};
///
/// #[co::coroutine]
/// fn say(#[world] log: &mut String, line: &'static str) {
///     log.push_str(line);
/// }
///
/// #[co::coroutine]
/// fn hold(secs: f32) {
///     yield_!(Wait::Secs(secs));
/// }
///
/// #[co::coroutine]
/// fn play(#[world] log: &mut String, steps: Vec<Erased<String>>) {
///     for step in steps {
///         yield_!(step);
///     }
/// }
///
/// let steps = vec![say("Halt").erased(), hold(1.0).erased(), say("!").erased()];
/// let (sched, mut log) = (co::Scheduler::new(), String::new());
/// sched.execute_once(play(steps), &mut log);
/// sched.tick(1.0, &mut log);
/// assert_eq!(log, "Halt!");
/// ```
#[must_use = "this does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct Erased<W, T = (), K: WorldKind<W> = Owned>(Box<dyn DynScript<W, T, K>>);

/// Anything that can be yielded in the world `W` and that borrows nothing, so that it can become an [`Erased`].
///
/// It is implemented for all of those. Name it to write a function that erases its argument.
///
/// ```
/// use coroutine_runtime::{Erasable, Erased, Task, Wait};
///
/// fn enqueue<W>(steps: &mut Vec<Erased<W>>, step: impl Erasable<W, Output = ()>) {
///     steps.push(Erased::new(step));
/// }
///
/// let mut steps = Vec::new();
/// enqueue(&mut steps, Wait::NextFrame);
/// let mut task = Task::new(steps.remove(0));
/// assert_eq!([task.tick(0.1, &mut ()), task.tick(0.1, &mut ())], [None, Some(())]);
/// ```
pub trait Erasable<W>: Yieldable<W, Pending: 'static> + 'static {}

impl<W, X: Yieldable<W, Pending: 'static> + 'static> Erasable<W> for X {}

/// The pending state of an [`Erased`]: the same allocation, begun.
pub struct ErasedRun<W, T, K: WorldKind<W>>(Box<dyn DynScript<W, T, K>>);

pub(crate) trait DynScript<W, T, K: WorldKind<W>>: Suspended {
    /// The name of its function, if its type tells.
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a save asks"))]
    fn name(&self) -> Option<&'static str>;

    /// Turns the script into its pending state, where it lies.
    fn begin(&mut self, cx: &mut Context<'_>);

    fn resume(&mut self, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Poll<T>;

    fn clean_up(&mut self, world: &mut K::World<'_>, cx: &mut Context<'_>);
}

/// The script before it has begun and its pending state after, in one allocation.
#[derive(Clone)]
pub(crate) struct ErasedState<X, P> {
    pub(crate) unstarted: Option<X>,
    pub(crate) pending: Option<P>,
    /// The request of a plain wait that suspended as it began. It is passed on in the first resume, since a `finally`
    /// around this counts its body as started only once it has been resumed.
    deferred: Option<Request>,
}

impl<X, P> ErasedState<X, P> {
    pub(crate) fn new(unstarted: Option<X>, pending: Option<P>) -> Self {
        Self { unstarted, pending, deferred: None }
    }
}

impl<W, K: WorldKind<W>, X: RunsIn<W, K>> DynScript<W, X::Output, K> for ErasedState<X, X::Pending> {
    fn name(&self) -> Option<&'static str> {
        X::NAME
    }

    fn begin(&mut self, cx: &mut Context<'_>) {
        let Some((pending, next)) = self.unstarted.take().map(|script| script.begin(cx)) else { return };
        self.pending = Some(pending);
        self.deferred = (next == Next::Suspend).then_some(cx.request);
    }

    fn resume(&mut self, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Poll<X::Output> {
        if let Some(request) = self.deferred.take() {
            cx.request = request;
            return Poll::Pending;
        }
        X::resume_pending(self.pending.as_mut().expect("an erased script was resumed after it ended"), world, cx)
    }

    fn clean_up(&mut self, world: &mut K::World<'_>, cx: &mut Context<'_>) {
        self.pending.iter_mut().for_each(|pending| X::clean_up_pending(pending, world, cx));
    }
}

impl<X, P: Suspended> Suspended for ErasedState<X, P> {
    fn halt(&mut self) -> bool {
        self.pending.as_mut().is_some_and(P::halt)
    }

    fn visit_waits(&mut self, op: WaitOp<'_>) {
        self.pending.iter_mut().for_each(|pending| pending.visit_waits(op));
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        self.pending.iter().for_each(|pending| pending.inspect(inspector));
    }
}

impl<W, T> Erased<W, T> {
    /// Erases anything that can be yielded, as `script.erased()` does.
    pub fn new<X: Erasable<W, Output = T>>(script: X) -> Self {
        Self::of(script)
    }
}

impl<W, T, F> Erased<W, T, Borrowing<F>>
where
    Borrowing<F>: WorldKind<W>,
{
    /// Like [`new`](Erased::new), for a world that borrows. See [`borrowing!`](crate::borrowing).
    pub fn borrowing<X: RunsIn<W, Borrowing<F>, Output = T> + Erasable<W>>(script: X) -> Self {
        Self::of(script)
    }
}

impl<W, T, K: WorldKind<W>> Erased<W, T, K> {
    pub(super) fn of<X: RunsIn<W, K, Output = T, Pending: 'static> + 'static>(script: X) -> Self {
        Self(Box::new(ErasedState::<X, X::Pending>::new(Some(script), None)))
    }
}

impl<W, T, K: WorldKind<W>> fmt::Debug for Erased<W, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Erased(..)")
    }
}

impl<W, T, K: WorldKind<W>> Sealed for Erased<W, T, K> {}

impl<'w, W, T, K: WorldKind<W>> Yieldable<K::World<'w>> for Erased<W, T, K> {
    type Output = T;
    type Pending = ErasedRun<W, T, K>;

    fn begin(mut self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        self.0.begin(cx);
        (ErasedRun(self.0), Next::unless_stopped(cx))
    }
}

// The type inside is unknown, so a `debug` coroutine may yield any. It shows its locals if it has the option too.
impl<W, T, K: WorldKind<W>> ShowsLocals for ErasedRun<W, T, K> {}

impl<W, T, K: WorldKind<W>> Suspended for ErasedRun<W, T, K> {
    suspended_as!(0);
}

impl<'w, W, T, K: WorldKind<W>> Resume<K::World<'w>> for ErasedRun<W, T, K> {
    type Output = T;

    fn resume(&mut self, world: &mut K::World<'w>, cx: &mut Context<'_>) -> Poll<T> {
        self.0.resume(world, cx)
    }

    fn clean_up(&mut self, world: &mut K::World<'w>, cx: &mut Context<'_>) {
        self.0.clean_up(world, cx);
    }
}

no_rollback!("erased", [W, T, K: WorldKind<W>] Erased<W, T, K>);
no_rollback!("erased", [W, T, K: WorldKind<W>] ErasedRun<W, T, K>);
chainable!([W, T, K: WorldKind<W>] Erased<W, T, K>);
