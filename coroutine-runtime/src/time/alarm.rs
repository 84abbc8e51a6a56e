//! Waits resolved against the clocks.

use super::nanos::slack;
use super::{Context, Nanos, Pass, Request, Seconds, Time, Wait, to_duration};

/// When one coroutine, or one branch of a combinator, is next due.
///
/// A coroutine is resumed at most once a pass, so any fixed or end-of-frame pass in which an alarm is checked began
/// after it was set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    /// Resolves `wait`. `beat` gives the deadline of the `Interval` that has just ended, if one has. An `Err` is why the
    /// coroutine fails.
    #[inline]
    pub(crate) fn of(wait: Wait, now: &Time, beat: impl FnOnce() -> Option<Nanos>) -> Result<Self, &'static str> {
        match wait {
            Wait::NextFrame => Ok(Self::frames(1, now)),
            Wait::Frames(count) => Ok(Self::frames(count.max(1), now)),
            Wait::Secs(secs) => Self::scaled(secs, now),
            Wait::RealSecs(secs) => Self::timer(secs, now, |span| Self::Real(deadline(now.real, span))),
            Wait::Interval(secs) => Self::timer(secs, now, |span| Self::Interval(next_beat(beat(), span, now.scaled))),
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
    pub(crate) fn beat(self) -> Option<Nanos> {
        if let Self::Interval(at) = self { Some(at) } else { None }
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

    /// Takes over what a branch has just suspended on, and adds that to `wakes`. A NaN wait fails the coroutine.
    #[inline]
    pub(crate) fn set(&mut self, cx: &mut Context<'_>, wakes: &mut Wakes) {
        let resolved = match cx.request {
            Request::Wait(wait) => Self::of(wait, cx.now(), || cx.beat.or_else(|| cx.host?.beat())),
            Request::Span(span) => Self::scaled(span, cx.now()),
            Request::Any(inner) => {
                wakes.merge(&inner);
                Ok(Self::Always)
            }
        };
        *self = resolved.unwrap_or_else(|reason| {
            cx.fail(reason);
            Self::Never
        });
        wakes.add(*self);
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

fn next_beat(last: Option<Nanos>, period: Nanos, now: Nanos) -> Nanos {
    match last {
        // A beat that was late by rounding alone counts as on time, or the rounding would add up to a frame.
        Some(last) if now.saturating_sub(last) > 2 * slack(period) => {
            last.saturating_add(period).max(now - slack(period))
        }
        _ => deadline(now, period),
    }
}

/// The earliest of several alarms: what a combinator suspends on.
///
/// Whatever suspends on this must bear being resumed early, and then ask again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wakes {
    pub(crate) frame: i64,
    pub(crate) scaled: Nanos,
    pub(crate) real: Nanos,
    pub(crate) fixed: bool,
    pub(crate) end_of_frame: bool,
}

impl Wakes {
    /// The value of a deadline that is not set.
    pub(crate) const UNSET: i64 = i64::MAX;

    /// No alarm at all. An event or the end of another coroutine may still wake it.
    pub(crate) const NEVER: Self =
        Self { frame: Self::UNSET, scaled: Self::UNSET, real: Self::UNSET, fixed: false, end_of_frame: false };

    /// `Alarm::Always` adds nothing, since such a branch is resumed and then [set](Alarm::set) every time.
    #[inline]
    pub(crate) fn add(&mut self, alarm: Alarm) {
        match alarm {
            Alarm::Always | Alarm::Never => {}
            Alarm::Frame(frame) => self.frame = self.frame.min(frame),
            Alarm::Scaled(at) | Alarm::Interval(at) => self.scaled = self.scaled.min(at),
            Alarm::Real(at) => self.real = self.real.min(at),
            Alarm::Fixed => self.fixed = true,
            Alarm::EndOfFrame => self.end_of_frame = true,
        }
    }

    #[inline]
    fn merge(&mut self, other: &Self) {
        other.alarms().for_each(|alarm| self.add(alarm));
    }

    /// The alarms that are set, the most frequent pass first.
    #[inline]
    pub(crate) fn alarms(&self) -> impl Iterator<Item = Alarm> + use<> {
        let if_set = |at: i64| (at != Self::UNSET).then_some(at);
        let alarms = [
            self.fixed.then_some(Alarm::Fixed),
            self.end_of_frame.then_some(Alarm::EndOfFrame),
            if_set(self.frame).map(Alarm::Frame),
            if_set(self.scaled).map(Alarm::Scaled),
            if_set(self.real).map(Alarm::Real),
        ];
        alarms.into_iter().flatten()
    }

    /// One plain wait that ends no later than the earliest alarm.
    pub(crate) fn to_wait(self, now: &Time) -> Wait {
        // Rounded up, so that a driver that sleeps exactly this long finds the alarm due.
        let secs = |at: Nanos, now: Nanos| to_duration(at.saturating_sub(now)).as_secs_f32().next_up();
        let mut alarms = self.alarms();
        match (alarms.next(), alarms.next()) {
            (None, _) => Wait::Secs(f32::INFINITY),
            (Some(Alarm::Fixed), _) => Wait::FixedUpdate,
            (Some(Alarm::EndOfFrame), _) => Wait::EndOfFrame,
            (Some(Alarm::Scaled(at)), None) => Wait::Secs(secs(at, now.scaled)),
            (Some(Alarm::Real(at)), None) => Wait::RealSecs(secs(at, now.real)),
            (Some(Alarm::Frame(frame)), None) => Wait::until_frame(frame, now.frame),
            _ => Wait::NextFrame,
        }
    }
}

/// Moves the deadlines held inside a coroutine's state, around a pause.
///
/// Pausing subtracts the clocks, which leaves what each wait has left. Continuing adds them again.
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
}
