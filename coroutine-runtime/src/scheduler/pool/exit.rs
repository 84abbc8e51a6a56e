//! What a resume is lent by the scheduler, and how it comes back.

use core::num::NonZeroU32;

use crate::protocol::{Context, Host};
use crate::scheduler::failure::Cause;
use crate::time::{Nanos, Request, Shift, Time, Wait};

/// How a resume of a scheduled coroutine returned. It fits in registers.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    NextFrame,
    Secs(f32),
    /// It has suspended on what the [`Driver`] holds.
    Waits,
    /// Its cell is already free.
    Finished,
    /// The [`Driver`] holds the cause.
    Failed,
    /// The turn was a tombstone, so nothing ran.
    Skipped,
}

/// What each resume makes its [`Context`] from, and where it leaves what does not fit in an [`Exit`].
///
/// A context of its own vanishes if the body is inlined. A shared one would be written and read in every turn.
pub(crate) struct Driver<'a> {
    now: &'a Time,
    shown: &'a Time,
    host: &'a dyn Host,
    max_instant_yields: Option<NonZeroU32>,
    report: Report,
}

/// How a resume came back, in full.
pub(crate) enum Report {
    Returned,
    /// What it waits for, and the deadline of the `Interval` that ended in that resume.
    Yielded(Request, Option<Nanos>),
    Failed(Cause),
}

impl<'a> Driver<'a> {
    #[inline(always)]
    pub(crate) fn new(now: &'a Time, host: &'a dyn Host, max_instant_yields: Option<NonZeroU32>) -> Self {
        Self { now, shown: now, host, max_instant_yields, report: Report::Returned }
    }

    /// Has `resume` take a turn with its deadlines on the clocks `now`, and seeing clocks that are `lead` ahead of
    /// those.
    #[inline]
    pub(crate) fn on_clocks(&mut self, now: &Time, lead: &Shift, resume: impl FnOnce(&mut Driver<'_>) -> Exit) -> Exit {
        let mut inner = Driver { now, shown: &lead.applied_to(now), report: Report::Returned, ..*self };
        let exit = resume(&mut inner);
        self.report = inner.report;
        exit
    }

    /// The same, on the clocks of the coroutine whose turn it is.
    #[inline]
    pub(super) fn on_own_clocks(&mut self, resume: impl FnOnce(&mut Driver<'_>) -> Exit) -> Exit {
        let (now, lead) = self.host.own_clocks();
        self.on_clocks(&now, &lead, resume)
    }

    #[inline(always)]
    pub(super) fn context(&self) -> Context<'a> {
        let mut cx = Context::new(self.now, Some(self.host)).limited_to(self.max_instant_yields);
        cx.shown = self.shown;
        cx
    }

    /// A context for [`begin`](crate::Yieldable::begin). A run that has not begun has nothing to ask of its host.
    #[inline(always)]
    pub(super) fn context_to_begin(&self) -> Context<'a> {
        Context::by_hand(self.now)
    }

    /// Inlined into each script's resume, where the compiler often knows which wait it yields.
    #[inline]
    pub(super) fn suspended(&mut self, cx: &Context<'_>) -> Exit {
        match (cx.request, cx.fault) {
            (_, Some(reason)) => self.broke_rule(reason),
            (Request::Wait(Wait::NextFrame), None) => Exit::NextFrame,
            (Request::Wait(Wait::Secs(secs)), None) => Exit::Secs(secs),
            (request, None) => {
                self.report = Report::Yielded(request, cx.last.interval);
                Exit::Waits
            }
        }
    }

    #[inline]
    pub(crate) fn broke_rule(&mut self, reason: &str) -> Exit {
        self.failed(Cause::broke_rule(reason))
    }

    #[inline]
    pub(crate) fn failed(&mut self, cause: Cause) -> Exit {
        self.report = Report::Failed(cause);
        Exit::Failed
    }

    /// What the last resume waits for, if it does, as in [`Report::Yielded`].
    #[inline]
    pub(crate) fn request(&self, exit: Exit) -> Option<(Request, Option<Nanos>)> {
        match (exit, &self.report) {
            (Exit::NextFrame, _) => Some((Request::Wait(Wait::NextFrame), None)),
            (Exit::Secs(secs), _) => Some((Request::Wait(Wait::Secs(secs)), None)),
            (Exit::Waits, &Report::Yielded(request, last_interval)) => Some((request, last_interval)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn into_report(self, exit: Exit) -> Report {
        match self.request(exit) {
            Some((request, last_interval)) => Report::Yielded(request, last_interval),
            None if matches!(exit, Exit::Failed) => self.report,
            None => Report::Returned,
        }
    }
}
