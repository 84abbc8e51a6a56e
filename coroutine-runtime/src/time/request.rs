//! What a coroutine suspends on, before and after its driver resolves that against the clocks.

use core::time::Duration;

use super::{Alarm, AlarmSet, Nanos, Time, Wait};

/// What a coroutine has suspended on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    Wait(Wait),
    /// Scaled time, with more precision than `Wait::Secs` has.
    Span(Duration),
    Any(AlarmSet),
}

/// When a suspended coroutine is due. An event or the end of another coroutine may wake it sooner.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wakeup {
    One(Alarm),
    Any(AlarmSet),
}

impl Request {
    /// Resolves the request against the clocks. `last_interval` and the error are as for [`Alarm::of`].
    #[inline]
    pub(crate) fn resolve(
        &self,
        now: &Time,
        last_interval: impl FnOnce() -> Option<Nanos>,
    ) -> Result<Wakeup, &'static str> {
        match *self {
            Self::Wait(wait) => Alarm::of(wait, now, last_interval).map(Wakeup::One),
            Self::Span(span) => Alarm::scaled(span, now).map(Wakeup::One),
            Self::Any(alarms) => Ok(Wakeup::Any(alarms)),
        }
    }
}

#[cfg(feature = "alloc")]
impl Wakeup {
    /// Whether it rings in the pass of `now`. A run that has not begun does so in an update pass.
    pub(crate) fn is_due(&self, now: &Time) -> bool {
        match self {
            Self::One(Alarm::Always) => now.pass == super::Pass::Update,
            Self::One(alarm) => alarm.is_due(now),
            Self::Any(alarms) => alarms.is_due(now),
        }
    }

    /// The alarms that are set, except `Alarm::Always`.
    pub(crate) fn to_set(self) -> AlarmSet {
        match self {
            Self::One(alarm) => [alarm].into_iter().collect(),
            Self::Any(alarms) => alarms,
        }
    }

    /// The alarms that are set.
    pub(crate) fn to_vec(self) -> alloc::vec::Vec<Alarm> {
        match self {
            Self::One(Alarm::Never) => [].into(),
            Self::One(alarm) => [alarm].into(),
            Self::Any(alarms) => alarms.iter().collect(),
        }
    }
}
