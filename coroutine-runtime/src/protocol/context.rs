//! What a driver lends to one resume, and what it is told back.

use core::any::Any;

use super::WaitOp;
use crate::time::{Alarm, AlarmSet, Nanos, Request, Time, Wait, Wakeup};

/// Lent to every resume by whatever drives the coroutine.
pub struct Context<'a> {
    time: &'a Time,
    pub(crate) host: Option<&'a dyn Host>,
    pub(crate) request: Request,
    /// The rule that the coroutine has broken, if any. The driver fails it once it suspends.
    pub(crate) fault: Option<&'static str>,
    /// How many combinators lie around the code that is running.
    pub(crate) depth: u32,
    /// The deadline of the `Interval` that has just ended, for the next one to count from. If it is `None`, the host
    /// may still know of one.
    pub(crate) interval_deadline: Option<Nanos>,
    in_cleanup: bool,
    /// Where the running code lies in the long lists of branches around it, or zero. See `combinators/due_tree.rs`.
    #[cfg(feature = "alloc")]
    pub(crate) path: u64,
    /// A wait for an event sets the bit of its type here as it suspends, for such a list to see. Types may share a bit.
    #[cfg(feature = "alloc")]
    pub(crate) listens: u64,
}

/// The scheduler that runs a resume, as the layers below the scheduler see it.
pub(crate) trait Host: Any {
    /// Whether the coroutine that is executing has been stopped.
    fn is_stopped(&self) -> bool;

    /// The deadline that the executing coroutine woke at, if that was a plain `Interval`'s.
    fn interval_deadline(&self) -> Option<Nanos>;

    /// A branch at `depth` has had its turn. The events that it received stay available to its siblings.
    fn leave_branch(&self, depth: u32);

    /// Every branch at `depth` has had its turn. The next wait for an event goes on after the events that they
    /// received, or else from where a branch that lost had got to. `visit_losers` applies an operation to those.
    fn join_branches(&self, depth: u32, visit_losers: &mut dyn FnMut(WaitOp<'_>));

    /// Asks whether a long list may skip the branches that are not due. If so, `answered` is handed each of `paths` at
    /// which a wait on an id has its answer. The result has the [bits](Context::listens) of this pass's events.
    #[cfg(feature = "alloc")]
    fn skip_branches(&self, paths: core::ops::Range<u64>, answered: &mut dyn FnMut(u64)) -> Option<u64>;

    /// The part of the scheduler that does not depend on its world, for waits on ids and events.
    #[cfg(feature = "alloc")]
    fn shared(&self) -> &dyn Any;
}

impl<'a> Context<'a> {
    #[inline]
    pub(crate) fn new(time: &'a Time, host: Option<&'a dyn Host>) -> Self {
        Self {
            time,
            host,
            request: Request::Wait(Wait::NextFrame),
            fault: None,
            depth: 0,
            interval_deadline: None,
            in_cleanup: false,
            #[cfg(feature = "alloc")]
            path: 0,
            #[cfg(feature = "alloc")]
            listens: 0,
        }
    }

    /// A context for one `finally` cleanup, which runs to its end even if the coroutine has been stopped.
    #[inline]
    pub(crate) fn for_cleanup(&self) -> Self {
        Self { in_cleanup: true, depth: self.depth, ..Self::new(self.time, self.host) }
    }

    /// A context with no scheduler behind it.
    #[inline]
    pub(crate) fn by_hand(time: &'a Time) -> Self {
        Self::new(time, None)
    }

    /// The clocks, for a `#[time]` parameter.
    #[inline]
    pub fn time(&self) -> Time {
        *self.time
    }

    /// The clocks and the pass. The reference does not borrow the context.
    #[inline]
    pub(crate) fn now(&self) -> &'a Time {
        self.time
    }

    /// Records what the coroutine is about to suspend on.
    #[inline]
    pub fn suspend_on(&mut self, wait: Wait) {
        self.request = Request::Wait(wait);
    }

    /// Records that the coroutine is about to suspend until the first of `alarms`.
    #[inline]
    pub(crate) fn suspend_until(&mut self, alarms: AlarmSet) {
        self.request = Request::Any(alarms);
    }

    /// The alarm for what a branch or a task has just suspended on, which is also added to `alarms`.
    ///
    /// A combinator keeps its own alarms, so it gets `Alarm::Always`. A NaN wait fails the coroutine.
    #[inline]
    pub(crate) fn alarm_for_request(&mut self, alarms: &mut AlarmSet) -> Alarm {
        match self.request.resolve(self.time, || self.interval_deadline.or_else(|| self.host?.interval_deadline())) {
            Ok(Wakeup::One(alarm)) => {
                alarms.add(alarm);
                alarm
            }
            Ok(Wakeup::Any(inner)) => {
                alarms.merge(&inner);
                Alarm::Always
            }
            Err(reason) => {
                self.fail(reason);
                Alarm::Never
            }
        }
    }

    /// Fails the coroutine once it suspends, which the caller must do next. The first reason is kept.
    #[cold]
    pub(crate) fn fail(&mut self, reason: &'static str) {
        self.fault.get_or_insert(reason);
    }

    /// Turns a fault into a panic, for a driver that has no failure handler.
    #[inline]
    pub(crate) fn raise_fault(&self) {
        if let Some(reason) = self.fault {
            raise(reason);
        }
    }

    /// The request as one plain wait, for a user who drives the coroutine by hand. Raise any fault first.
    #[inline]
    pub(crate) fn into_wait(self) -> Wait {
        match self.request {
            Request::Wait(wait) => wait,
            Request::Span(span) => Wait::Secs(span.as_secs_f32()),
            Request::Any(alarms) => alarms.to_wait(self.time),
        }
    }

    /// Whether the coroutine has failed or was stopped while executing, and so may enter no further child.
    #[inline]
    pub(crate) fn is_stopped(&self) -> bool {
        self.fault.is_some() || (self.host.is_some_and(Host::is_stopped) && !self.in_cleanup)
    }
}

#[cold]
fn raise(reason: &str) -> ! {
    panic!("a coroutine failed: {reason}")
}
