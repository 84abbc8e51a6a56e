//! `finally`: a cleanup that can reach the world.

use core::mem;
use core::task::Poll;

use super::chain::chainable;
use crate::protocol::rollback::{first_blocker, require_copyable, rollback_by_fields};
use crate::protocol::{
    Context, Inspector, Next, Resume, Rollback, Sealed, ShowsLocals, Suspended, WaitOp, Yieldable, halt_part,
};
use crate::time::AlarmSet;

const CLEANUP_YIELDED: &str =
    "a `finally` cleanup yielded, but it has to finish at once; start what takes time with `spawn` instead";

/// A script with a cleanup that runs however it ends. Made by [`Call::finally`](crate::Call::finally).
///
/// A destructor cannot reach the world, and a cleanup can. It runs exactly once:
///
/// - when the script returns;
/// - at once, when the script loses a [`race`](crate::race) or [times out](crate::timeout);
/// - after a stop, a restart or a failure, before any coroutine resumes.
///
/// The script's locals drop first, and inner cleanups run before outer ones. A script that never started owes no
/// cleanup. A cleanup that yields a wait fails the coroutine. Dropping the scheduler or restoring a snapshot runs
/// no cleanup.
///
/// ```
/// use coroutine_runtime::{self as co, Wait};
///
/// #[co::coroutine]
/// fn fire(#[world] laser_on: &mut bool) {
///     *laser_on = true;
///     yield_!(Wait::Secs(5.0));
/// }
///
/// #[co::coroutine]
/// fn switch_off(#[world] laser_on: &mut bool) {
///     *laser_on = false;
/// }
///
/// # #[cfg(feature = "alloc")] {
/// let (sched, mut laser_on) = (co::Scheduler::new(), false);
/// let id = sched.execute_once(fire().finally(switch_off()), &mut laser_on);
/// assert!(laser_on);
/// sched.stop(id);
/// sched.tick(0.1, &mut laser_on);
/// assert!(!laser_on);
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use = "this does nothing until it is yielded with `yield_!` or handed to a scheduler"]
pub struct Finally<X, C> {
    pub(crate) body: X,
    pub(crate) cleanup: C,
}

/// Anything that can be yielded, whatever the world.
///
/// `finally` asks for it so that a wrong cleanup is reported at that argument, and not at the yield.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a cleanup",
    label = "expected a call to a coroutine that returns `()`",
    note = "write the cleanup as a `#[coroutine]` function, and call it: `fire().finally(switch_off())`"
)]
pub trait CleanupCall {}

#[diagnostic::do_not_recommend]
impl<C: Sealed> CleanupCall for C {}

impl<X, C> Sealed for Finally<X, C> {}

impl<W, X: Yieldable<W>, C: Yieldable<W, Output = ()>> Yieldable<W> for Finally<X, C> {
    type Output = X::Output;
    type Pending = FinallyRun<X::Pending, C, C::Pending>;
    const NAME: Option<&'static str> = X::NAME;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        let (body, next) = self.body.begin(cx);
        // A plain wait starts as it begins, and is not resumed until it is over.
        let body_started = next == Next::Suspend && !cx.is_stopped();
        (FinallyRun { body: Some(body), cleanup: Cleanup::Unstarted { call: self.cleanup, body_started } }, next)
    }
}

rollback_by_fields!(Finally<X, C> { body, cleanup });
chainable!([X, C] Finally<X, C>);

/// The pending state of [`Finally`]. `Q` is the pending state of the cleanup `C`.
#[derive(Clone)]
pub struct FinallyRun<P, C, Q> {
    /// `None` once it has ended and has no cleanups left to run.
    pub(crate) body: Option<P>,
    pub(crate) cleanup: Cleanup<C, Q>,
}

#[derive(Clone)]
pub(crate) enum Cleanup<C, Q> {
    /// It has to run only if the body has started.
    Unstarted {
        call: C,
        body_started: bool,
    },
    /// Stored here and not on the stack, so that its own `finally` cleanups can still run if it panics.
    Started(Q),
    Done,
}

impl<C, Q: Suspended> Cleanup<C, Q> {
    /// Tells whether anything is left to run.
    fn halt(&mut self) -> bool {
        let needs_cleanup = match self {
            Self::Unstarted { body_started, .. } => *body_started,
            Self::Started(pending) => pending.halt(),
            Self::Done => false,
        };
        if !needs_cleanup {
            *self = Self::Done;
        }
        needs_cleanup
    }

    fn run<W>(&mut self, world: &mut W, outer: &mut Context<'_>)
    where
        C: Yieldable<W, Pending = Q>,
        Q: Resume<W>,
    {
        let mut cx = outer.for_cleanup();
        if matches!(self, Self::Unstarted { body_started: true, .. })
            && let Self::Unstarted { call, .. } = mem::replace(self, Self::Done)
        {
            let (pending, next) = call.begin(&mut cx);
            *self = Self::Started(pending);
            if let Self::Started(pending) = self
                && (next == Next::Suspend || pending.resume(world, &mut cx).is_pending())
            {
                cx.fail(CLEANUP_YIELDED);
            }
        }
        if self.halt()
            && let Self::Started(pending) = self
        {
            pending.clean_up(world, &mut cx);
        }
        *self = Self::Done;
        if let Some(reason) = cx.fault {
            outer.fail(reason);
        }
    }
}

impl<P: Suspended, C, Q: Suspended> Suspended for FinallyRun<P, C, Q> {
    fn halt(&mut self) -> bool {
        halt_part(&mut self.body) | self.cleanup.halt()
    }

    fn visit_waits(&mut self, op: WaitOp<'_>) {
        if let Some(body) = &mut self.body {
            body.visit_waits(op);
        }
    }

    /// Adds no frame, so that a scheduled `script().finally(..)` goes by the script's name.
    fn inspect(&self, inspector: &mut dyn Inspector) {
        match (&self.body, &self.cleanup) {
            (Some(body), _) => body.inspect(inspector),
            (None, Cleanup::Started(cleanup)) => cleanup.inspect(inspector),
            (None, _) => {}
        }
    }
}

impl<W, P: Resume<W>, C: Yieldable<W, Pending = Q>, Q: Resume<W>> Resume<W> for FinallyRun<P, C, Q> {
    type Output = P::Output;

    #[inline]
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<P::Output> {
        let Some(body) = &mut self.body else {
            cx.suspend_until(AlarmSet::NEVER);
            return Poll::Pending;
        };
        if let Cleanup::Unstarted { body_started, .. } = &mut self.cleanup {
            *body_started = true;
        }
        let output = core::task::ready!(body.resume(world, cx));
        self.body = None;
        self.cleanup.run(world, cx);
        if cx.fault.is_some() { Poll::Pending } else { Poll::Ready(output) }
    }

    fn clean_up(&mut self, world: &mut W, cx: &mut Context<'_>) {
        if let Some(body) = &mut self.body {
            body.clean_up(world, cx);
        }
        self.body = None;
        self.cleanup.run(world, cx);
    }
}

// A cleanup never suspends, so it has no locals to show.
impl<P: ShowsLocals, C, Q> ShowsLocals for FinallyRun<P, C, Q> {}

impl<P: Rollback, C: Rollback, Q: Rollback> Rollback for FinallyRun<P, C, Q> {
    type Copy = FinallyRun<P::Copy, C::Copy, Q::Copy>;
    const BLOCKED_BY: Option<&'static str> = first_blocker(&[P::BLOCKED_BY, C::BLOCKED_BY, Q::BLOCKED_BY]);

    fn capture(&self) -> Option<Self::Copy> {
        require_copyable::<Self>()?;
        let cleanup = match &self.cleanup {
            Cleanup::Unstarted { call, body_started } => {
                Cleanup::Unstarted { call: call.capture()?, body_started: *body_started }
            }
            Cleanup::Started(pending) => Cleanup::Started(pending.capture()?),
            Cleanup::Done => Cleanup::Done,
        };
        Some(FinallyRun { body: self.body.capture()?, cleanup })
    }

    fn rebuild(copy: &Self::Copy) -> Self {
        let cleanup = match &copy.cleanup {
            Cleanup::Unstarted { call, body_started } => {
                Cleanup::Unstarted { call: C::rebuild(call), body_started: *body_started }
            }
            Cleanup::Started(pending) => Cleanup::Started(Q::rebuild(pending)),
            Cleanup::Done => Cleanup::Done,
        };
        Self { body: Rollback::rebuild(&copy.body), cleanup }
    }
}
