//! `finally`: a cleanup that can reach the world.

use core::mem;
use core::task::Poll;

use super::halt_part;
use crate::script::{Inspector, Next, Resume, Sealed, Suspended, Yieldable};
use crate::time::{Context, Shift, Wakes};

const CLEANUP_YIELDED: &str =
    "a `finally` cleanup yielded, but it has to finish at once; start what takes time with `spawn` instead";

/// A script with a cleanup that runs however it ends. Made by [`Call::finally`](crate::Call::finally).
///
/// A destructor cannot reach the world, and a cleanup can. It runs exactly once:
///
/// - when the script returns;
/// - at once, when the script loses a [`race`](super::race) or [times out](super::timeout);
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
    pub(super) body: X,
    pub(super) cleanup: C,
}

/// Could be yielded in some world. Asking this of a cleanup puts the error at the argument.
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
    type Pending = Guarded<X::Pending, C, C::Pending>;
    const NAME: Option<&'static str> = X::NAME;

    #[inline]
    fn begin(self, cx: &mut Context<'_>) -> (Self::Pending, Next) {
        let (body, next) = self.body.begin(cx);
        (Guarded { body: Some(body), cleanup: Cleanup::Held { call: self.cleanup, owed: false } }, next)
    }
}

/// The pending state of [`Finally`]. `Q` is the pending state of the cleanup `C`.
#[derive(Clone)]
pub struct Guarded<P, C, Q> {
    /// `None` once it has ended and owes nothing.
    pub(super) body: Option<P>,
    pub(super) cleanup: Cleanup<C, Q>,
}

#[derive(Clone)]
pub(super) enum Cleanup<C, Q> {
    /// It is owed from the moment the body first runs.
    Held {
        call: C,
        owed: bool,
    },
    /// Kept here and not on the stack, so that cleanups of its own outlive a panic in it.
    Begun(Q),
    Settled,
}

impl<C, Q: Suspended> Cleanup<C, Q> {
    /// Tells whether anything is left to run.
    fn halt(&mut self) -> bool {
        let owes = match self {
            Self::Held { owed, .. } => *owed,
            Self::Begun(pending) => pending.halt(),
            Self::Settled => false,
        };
        if !owes {
            *self = Self::Settled;
        }
        owes
    }

    fn run<W>(&mut self, world: &mut W, outer: &mut Context<'_>)
    where
        C: Yieldable<W, Pending = Q>,
        Q: Resume<W>,
    {
        let mut cx = outer.for_cleanup();
        if matches!(self, Self::Held { owed: true, .. })
            && let Self::Held { call, .. } = mem::replace(self, Self::Settled)
        {
            let (pending, next) = call.begin(&mut cx);
            *self = Self::Begun(pending);
            if let Self::Begun(pending) = self
                && (next == Next::Suspend || pending.resume(world, &mut cx).is_pending())
            {
                cx.fail(CLEANUP_YIELDED);
            }
        }
        if self.halt()
            && let Self::Begun(pending) = self
        {
            pending.clean_up(world, &mut cx);
        }
        *self = Self::Settled;
        if let Some(reason) = cx.fault {
            outer.fail(reason);
        }
    }
}

impl<P: Suspended, C, Q: Suspended> Suspended for Guarded<P, C, Q> {
    fn halt(&mut self) -> bool {
        halt_part(&mut self.body) | self.cleanup.halt()
    }

    fn shift(&mut self, shift: &Shift) {
        if let Some(body) = &mut self.body {
            body.shift(shift);
        }
    }

    /// Adds no frame, so that a scheduled `script().finally(..)` goes by the script's name.
    fn inspect(&self, inspector: &mut dyn Inspector) {
        if let Some(body) = &self.body {
            body.inspect(inspector);
        }
    }
}

impl<W, P: Resume<W>, C: Yieldable<W, Pending = Q>, Q: Resume<W>> Resume<W> for Guarded<P, C, Q> {
    type Output = P::Output;

    #[inline]
    fn resume(&mut self, world: &mut W, cx: &mut Context<'_>) -> Poll<P::Output> {
        let Some(body) = &mut self.body else {
            cx.suspend_until(Wakes::NEVER);
            return Poll::Pending;
        };
        if let Cleanup::Held { owed, .. } = &mut self.cleanup {
            *owed = true;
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
