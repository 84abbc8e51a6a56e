//! What a driver lends to one resume, and what it is told back.

use core::any::{Any, TypeId};
use core::time::Duration;

use super::{Nanos, Time, Wait, Wakes};

/// Lent to every resume by whatever drives the coroutine.
pub struct Context<'a> {
    time: &'a Time,
    pub(crate) host: Option<&'a dyn Host>,
    pub(crate) request: Request,
    /// Why the coroutine has failed, short of a panic.
    pub(crate) fault: Option<&'static str>,
    /// How many combinators lie around the code that is running.
    pub(crate) depth: u32,
    /// The deadline of an `Interval` that this resume has ended, unless the host holds that.
    pub(crate) beat: Option<Nanos>,
    in_cleanup: bool,
}

/// What a coroutine suspended on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    Wait(Wait),
    /// Scaled time, with more precision than `Wait::Secs` has.
    Span(Duration),
    Any(Wakes),
}

/// Reports the type of each wait for an event inside something, and the number of the first that it may hear.
pub(crate) type EventWaits<'a> = &'a dyn Fn(&mut dyn FnMut(TypeId, u64));

/// The scheduler behind a resume, as far as the layers under it know it.
pub(crate) trait Host: Any {
    /// Whether the coroutine that is executing has been stopped.
    fn is_stopped(&self) -> bool;

    /// The deadline that the executing coroutine woke at, if that was a plain `Interval`'s.
    fn beat(&self) -> Option<Nanos>;

    /// A branch at `depth` has had its turn, so its siblings must not carry on from the events that it heard.
    fn leave_branch(&self, depth: u32);

    /// The combinator around the branches at `depth` is done for this resume. What follows it carries on from the
    /// events that they heard, and from those that `losers` were yet to hear.
    fn join_branches(&self, depth: u32, losers: EventWaits<'_>);

    /// The part of the scheduler that does not depend on its world.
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
            beat: None,
            in_cleanup: false,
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

    /// The clocks and the pass, with no copy and no borrow of the context.
    #[inline]
    pub(crate) fn now(&self) -> &'a Time {
        self.time
    }

    /// Records what the coroutine is about to suspend on.
    #[inline]
    pub fn suspend_on(&mut self, wait: Wait) {
        self.request = Request::Wait(wait);
    }

    /// Records that the coroutine is about to suspend until the first of `wakes`.
    #[inline]
    pub(crate) fn suspend_until(&mut self, wakes: Wakes) {
        self.request = Request::Any(wakes);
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

    /// The one wait that a driver by hand has to honour, once it has raised any fault.
    #[inline]
    pub(crate) fn into_wait(self) -> Wait {
        match self.request {
            Request::Wait(wait) => wait,
            Request::Span(span) => Wait::Secs(span.as_secs_f32()),
            Request::Any(wakes) => wakes.to_wait(self.time),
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

/// A plain wait in progress. Its driver holds the deadline, so any resume ends it.
#[derive(Clone, Copy, Debug)]
pub struct Woken;
