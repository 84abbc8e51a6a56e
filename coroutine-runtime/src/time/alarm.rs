//! Waits resolved against the clocks.

use super::nanos::slack;
use super::{Nanos, Pass, Seconds, Time, Wait};

/// When one coroutine, or one branch of a combinator, is next due.
///
/// A coroutine is resumed at most once a pass, so any fixed or end-of-frame pass in which an alarm is checked began
/// after it was set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alarm {
    /// Resume it at every chance: it has not begun, or it checks its own conditions and asks again.
    Always,
    Never,
    /// In the first update pass of this frame or a later one.
    Frame(i64),
    Scaled(Nanos),
    /// As `Scaled`, and an `Interval` that follows counts from here.
    Interval(Nanos),
    Real(Nanos),
    Fixed,
    EndOfFrame,
}

const NAN_WAIT: &str = "it waited for NaN seconds";

impl Alarm {
    /// Resolves `wait`. `last_interval` gives the deadline of the `Interval` that has just ended, if one has. An `Err`
    /// is the reason to fail the coroutine.
    #[inline]
    pub(crate) fn of(
        wait: Wait,
        now: &Time,
        last_interval: impl FnOnce() -> Option<Nanos>,
    ) -> Result<Self, &'static str> {
        match wait {
            Wait::NextFrame => Ok(Self::frames(1, now)),
            Wait::Frames(count) => Ok(Self::frames(count.max(1), now)),
            Wait::Secs(secs) => Self::scaled(secs, now),
            Wait::RealSecs(secs) => Self::timer(secs, now, |span| Self::Real(deadline(now.real, span))),
            Wait::Interval(secs) => {
                Self::timer(secs, now, |span| Self::Interval(next_interval(last_interval(), span, now.scaled)))
            }
            Wait::FixedUpdate => Ok(Self::Fixed),
            Wait::EndOfFrame => Ok(Self::EndOfFrame),
        }
    }

    /// What `Wait::Secs(span)` resolves to.
    #[inline]
    pub(crate) fn scaled(span: impl Seconds, now: &Time) -> Result<Self, &'static str> {
        Self::timer(span, now, |span| Self::Scaled(deadline(now.scaled, span)))
    }

    #[inline]
    fn frames(count: u32, now: &Time) -> Self {
        Self::Frame(now.frame.saturating_add(count.into()))
    }

    #[inline]
    fn timer(span: impl Seconds, now: &Time, set: impl FnOnce(Nanos) -> Self) -> Result<Self, &'static str> {
        match span.nanos() {
            0 if span.secs().is_nan() => Err(NAN_WAIT),
            0 => Ok(Self::frames(1, now)),
            Nanos::MAX => Ok(Self::Never),
            span => Ok(set(span)),
        }
    }

    /// Its deadline, if it is an `Interval`.
    #[inline]
    pub(crate) fn interval_deadline(self) -> Option<Nanos> {
        if let Self::Interval(at) = self { Some(at) } else { None }
    }

    /// Its kind and its deadline, for a checksum.
    #[inline]
    pub(crate) fn to_bits(self) -> u64 {
        let (kind, at) = match self {
            Self::Always => (0, 0),
            Self::Never => (1, 0),
            Self::Frame(frame) => (2, frame),
            Self::Scaled(at) => (3, at),
            Self::Interval(at) => (4, at),
            Self::Real(at) => (5, at),
            Self::Fixed => (6, 0),
            Self::EndOfFrame => (7, 0),
        };
        at.cast_unsigned() << 3 | kind
    }

    #[inline]
    pub(crate) fn is_due(self, now: &Time) -> bool {
        let during = |pass| now.pass == pass || now.pass == Pass::Unknown;
        match self {
            Self::Always => true,
            Self::Never => false,
            Self::Frame(frame) => during(Pass::Update) && now.frame >= frame,
            Self::Scaled(at) | Self::Interval(at) => during(Pass::Update) && now.scaled >= at,
            Self::Real(at) => during(Pass::Update) && now.real >= at,
            Self::Fixed => during(Pass::Fixed),
            Self::EndOfFrame => during(Pass::EndOfFrame),
        }
    }

    pub(crate) fn shift(&mut self, shift: &Shift) {
        match self {
            Self::Frame(frame) => *frame = frame.saturating_add(shift.frames),
            Self::Scaled(at) | Self::Interval(at) => *at = at.saturating_add(shift.scaled),
            Self::Real(at) => *at = at.saturating_add(shift.real),
            Self::Always | Self::Never | Self::Fixed | Self::EndOfFrame => {}
        }
    }
}

#[inline]
fn deadline(now: Nanos, span: Nanos) -> Nanos {
    now.saturating_add(span - slack(span))
}

fn next_interval(last: Option<Nanos>, period: Nanos, now: Nanos) -> Nanos {
    match last {
        // An interval that ended late only by rounding counts as on time, or the rounding would add up to a frame.
        Some(last) if now.saturating_sub(last) > 2 * slack(period) => {
            last.saturating_add(period).max(now - slack(period))
        }
        _ => deadline(now, period),
    }
}

/// Moves the deadlines held inside a coroutine's state, around a pause.
///
/// Pausing subtracts the clocks from each deadline, so it holds the time that is left. Continuing adds them again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shift {
    pub(crate) frames: i64,
    pub(crate) scaled: Nanos,
    pub(crate) real: Nanos,
}

#[cfg(feature = "alloc")]
impl Shift {
    pub(crate) fn freeze(now: &Time) -> Self {
        Self { frames: -now.frame, scaled: -now.scaled, real: -now.real }
    }

    pub(crate) fn thaw(now: &Time) -> Self {
        Self { frames: now.frame, scaled: now.scaled, real: now.real }
    }

    /// This shift and `next`, as one.
    pub(crate) fn then(&self, next: &Self) -> Self {
        Self {
            frames: self.frames.saturating_add(next.frames),
            scaled: self.scaled.saturating_add(next.scaled),
            real: self.real.saturating_add(next.real),
        }
    }

    pub(crate) fn applied_to(&self, time: &Time) -> Time {
        let Self { frames, scaled, real } = self.then(&Self::thaw(time));
        Time { frame: frames, scaled, real, ..*time }
    }
}
