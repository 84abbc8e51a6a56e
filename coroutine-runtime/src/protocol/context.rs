//! What a driver lends to one resume, and what it is told back.

use core::any::Any;
use core::num::NonZeroU32;

use super::{Suspended, WaitOp, trace};
use crate::time::{Alarm, AlarmSet, Nanos, Request, Time, Wait, Wakeup};

const SPINNING: &str = "its yields kept ending at once, as many times in one turn as `max_instant_yields` allows; \
                        add a `yield_!()` to the loop, or raise the limit";

/// Lent to every resume by whatever drives the coroutine.
pub struct Context<'a> {
    /// The clocks that deadlines are readings of.
    time: &'a Time,
    /// The clocks that the script sees. They are ahead of those once it has been fast-forwarded.
    pub(crate) shown: &'a Time,
    pub(crate) host: Option<&'a dyn Host>,
    pub(crate) request: Request,
    /// The rule that the coroutine has broken, if any. The driver fails it once it suspends.
    pub(crate) fault: Option<&'static str>,
    /// How many combinators lie around the code that is running.
    pub(crate) depth: u32,
    pub(crate) last: Deadlines,
    /// How many yields have ended at once, if there is a limit.
    instant_yields: u32,
    max_instant_yields: Option<NonZeroU32>,
    in_cleanup: bool,
    /// Where the running code lies in the long lists of branches around it, or zero. See `combinators/due_tree.rs`.
    #[cfg(feature = "alloc")]
    pub(crate) path: u64,
    /// A wait for an event or for mail sets a bit here as it suspends, for such a list to see. Types may share a bit.
    #[cfg(feature = "alloc")]
    pub(crate) listens: u64,
}

/// The deadlines of the waits that have just ended, for the next one to count from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Deadlines {
    /// That of an `Interval`. If it is `None`, the host may still know of one.
    pub(crate) interval: Option<Nanos>,
    /// That of a tween, and whether it is on the real clock.
    pub(crate) tween: Option<(Nanos, bool)>,
}

impl Deadlines {
    #[inline]
    pub(crate) fn or(self, other: Self) -> Self {
        Self { interval: self.interval.or(other.interval), tween: self.tween.or(other.tween) }
    }

    /// Those of two branches that have both ended. Of two tweens on one clock, the later deadline counts.
    #[inline]
    pub(crate) fn beside(self, other: Self) -> Self {
        let rival = other.tween.filter(|&(_, clock)| self.tween.is_none_or(|(_, own_clock)| own_clock == clock));
        Self { tween: self.tween.max(rival), ..self.or(other) }
    }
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
    /// which a wait on an id has its answer. The result has the [bits](Context::listens) of this pass's events,
    /// and that of mail if there is any.
    #[cfg(feature = "alloc")]
    fn skip_branches(&self, paths: core::ops::Range<u64>, answered: &mut dyn FnMut(u64)) -> Option<u64>;

    /// The clocks of the executing coroutine, and how far it has been fast-forwarded.
    #[cfg(feature = "alloc")]
    fn own_clocks(&self) -> (Time, crate::time::Shift);

    /// The part of the scheduler that does not depend on its world, for waits on ids and events.
    #[cfg(feature = "alloc")]
    fn shared(&self) -> &dyn Any;
}

impl<'a> Context<'a> {
    #[inline]
    pub(crate) fn new(time: &'a Time, host: Option<&'a dyn Host>) -> Self {
        Self {
            time,
            shown: time,
            host,
            request: Request::Wait(Wait::NextFrame),
            fault: None,
            depth: 0,
            last: Deadlines { interval: None, tween: None },
            instant_yields: 0,
            max_instant_yields: None,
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
        let fresh = Self::new(self.time, self.host).limited_to(self.max_instant_yields);
        Self { shown: self.shown, in_cleanup: true, depth: self.depth, ..fresh }
    }

    /// The same context, with a limit on the yields that end at once.
    #[inline(always)]
    pub(crate) fn limited_to(self, max_instant_yields: Option<NonZeroU32>) -> Self {
        Self { max_instant_yields, ..self }
    }

    #[inline]
    pub(crate) fn has_instant_yield_limit(&self) -> bool {
        self.max_instant_yields.is_some()
    }

    /// Counts a yield that has ended at once. If that reaches the limit, it fails the coroutine and says so.
    #[inline]
    pub(crate) fn count_instant_yield(&mut self) -> bool {
        let Some(limit) = self.max_instant_yields else { return false };
        self.instant_yields += 1;
        if self.instant_yields < limit.get() {
            return false;
        }
        self.fault = self.fault.or(Some(SPINNING));
        true
    }

    /// A context with no scheduler behind it.
    #[inline]
    pub(crate) fn by_hand(time: &'a Time) -> Self {
        Self::new(time, None)
    }

    /// The clocks, for a `#[time]` parameter.
    #[inline]
    pub fn time(&self) -> Time {
        *self.shown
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

    /// The deadline of the `Interval` that has just ended, if one has.
    #[inline]
    pub(crate) fn last_interval(&self) -> Option<Nanos> {
        self.last.interval.or_else(|| self.host?.interval_deadline())
    }

    /// The alarm for what a branch or a task has just suspended on, which is also added to `alarms`.
    ///
    /// A combinator keeps its own alarms, so it gets `Alarm::Always`. A NaN wait fails the coroutine.
    #[inline]
    pub(crate) fn alarm_for_request(&mut self, alarms: &mut AlarmSet) -> Alarm {
        match self.request.resolve(self.time, || self.last_interval()) {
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

    /// Turns a fault of `pending` into a panic, for a driver that has no failure handler.
    #[inline]
    pub(crate) fn raise_fault(&self, pending: &impl Suspended) {
        if let Some(reason) = self.fault {
            trace::raise(reason, pending);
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
