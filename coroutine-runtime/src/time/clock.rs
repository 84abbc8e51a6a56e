//! The clocks as their owner sees them: the time scale and the fixed step.

use core::fmt;

use super::nanos::{Delta, slack};
use super::{Nanos, Pass, Seconds, Time};

/// The clocks of one scheduler or task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clock {
    pub(crate) time: Time,
    pub(crate) scale: f32,
    /// The fraction of a nanosecond that scaling left over, so that slow motion loses nothing.
    pub(crate) carry: f64,
    pub(crate) fixed_step: Nanos,
    pub(crate) max_fixed_steps: u32,
    /// Scaled time that no fixed pass has covered yet.
    pub(crate) unstepped: Nanos,
}

/// A setting that a clock refused. The clock is unchanged.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClockError {
    /// The time scale was negative, NaN or infinite.
    TimeScale(f32),
    /// The fixed step, in seconds, was under a nanosecond, NaN or infinite.
    FixedStep(f64),
}

impl Clock {
    pub(crate) const fn new() -> Self {
        Self { time: Time::new(), scale: 1.0, carry: 0.0, fixed_step: 20_000_000, max_fixed_steps: 16, unstepped: 0 }
    }

    pub(crate) fn set_scale(&mut self, scale: f32) -> Result<(), ClockError> {
        self.scale = Self::check_scale(scale)?;
        Ok(())
    }

    pub(crate) fn check_scale(scale: f32) -> Result<f32, ClockError> {
        if scale.is_finite() && scale >= 0.0 { Ok(scale) } else { Err(ClockError::TimeScale(scale)) }
    }

    pub(crate) fn set_fixed_step(&mut self, step: impl Seconds) -> Result<(), ClockError> {
        if !step.secs().is_finite() || step.nanos() == 0 {
            return Err(ClockError::FixedStep(step.secs()));
        }
        self.fixed_step = step.nanos();
        Ok(())
    }

    /// Begins a frame, and returns how many fixed passes it has. The time scale applies to `dt` alone.
    #[track_caller]
    pub(crate) fn advance(&mut self, dt: impl Seconds, real_dt: impl Seconds) -> u32 {
        let (dt, real) = (Delta::new(dt), Delta::new(real_dt));
        let scaled = self.apply_scale(dt);
        self.time.step(scaled, real);
        self.take_fixed_steps(scaled.nanos)
    }

    /// Lets `frames` frames of `dt` each go by at once, with no passes and no time scale.
    #[cfg(feature = "alloc")]
    pub(crate) fn skip(&mut self, frames: i64, dt: Nanos) {
        let span = frames.saturating_mul(dt);
        self.time = super::Shift { frames, scaled: span, real: span }.applied_to(&self.time);
        self.unstepped = self.unstepped.saturating_add(span) % self.fixed_step;
    }

    /// Has the next fixed pass come when it would if `span` had gone by since one.
    #[cfg(feature = "alloc")]
    pub(crate) fn count_fixed_steps_from(&mut self, span: Nanos) {
        self.unstepped = 0;
        self.take_fixed_steps(span);
    }

    fn apply_scale(&mut self, dt: Delta) -> Delta {
        if self.scale == 1.0 {
            return dt;
        }
        let scale = f64::from(self.scale);
        let exact = dt.nanos as f64 * scale + self.carry;
        let nanos = exact as Nanos;
        self.carry = if nanos == Nanos::MAX { 0.0 } else { exact - nanos as f64 };
        Delta { nanos, secs: dt.secs * scale }
    }

    /// Steps beyond the limit are dropped, so that one slow frame does not slow the next.
    fn take_fixed_steps(&mut self, dt: Nanos) -> u32 {
        let available = self.unstepped.saturating_add(dt);
        // Rounding adds up until a frame ends exactly on a step, so this allows for more of it than a wait does.
        let steps = available.saturating_add(slack(available) + self.fixed_step / 4096) / self.fixed_step;
        self.unstepped = (available - steps * self.fixed_step).max(0);
        steps.min(self.max_fixed_steps.into()) as u32
    }

    /// What a coroutine sees during `pass`.
    #[inline]
    pub(crate) fn view(&self, pass: Pass) -> Time {
        let dt = if pass == Pass::Fixed { (self.fixed_step as f64 / 1e9) as f32 } else { self.time.dt };
        Time { dt, pass, ..self.time }
    }
}

/// The passes of a frame that has `fixed` fixed ones.
pub(crate) fn passes(fixed: u32) -> impl Iterator<Item = Pass> {
    (0..fixed).map(|_| Pass::Fixed).chain([Pass::Update, Pass::EndOfFrame])
}

impl fmt::Display for ClockError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TimeScale(scale) => write!(f, "the time scale must be finite and not negative, but it is {scale}"),
            Self::FixedStep(secs) => write!(f, "the fixed step must be finite and above zero, but it is {secs} s"),
        }
    }
}

impl core::error::Error for ClockError {}
