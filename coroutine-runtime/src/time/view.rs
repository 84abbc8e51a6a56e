//! The clocks as a coroutine sees them.

use core::fmt;
use core::time::Duration;

use super::nanos::Delta;
use super::{Nanos, Seconds, to_duration};

/// A coroutine's view of the clocks, lent by a `#[time]` parameter.
///
/// A scheduler or a [`Task`](crate::Task) keeps its own. To drive a coroutine by hand, make one and advance it:
///
/// ```
/// use coroutine_runtime::Time;
///
/// let mut time = Time::new();
/// time.advance(0.25);
/// time.advance(0.5);
/// assert_eq!((time.frame(), time.dt(), time.elapsed().as_millis()), (2, 0.5, 750));
/// ```
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Time {
    pub(crate) frame: i64,
    pub(crate) scaled: Nanos,
    pub(crate) real: Nanos,
    pub(crate) dt: f32,
    pub(crate) real_dt: f32,
    pub(crate) pass: Pass,
}

/// The part of a frame that is running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pass {
    /// Between passes, or driven by hand. A driver by hand is trusted to resume in the pass it was asked for.
    #[default]
    Unknown,
    Fixed,
    Update,
    EndOfFrame,
}

impl Time {
    /// The clocks before the first frame: all zero.
    pub const fn new() -> Self {
        Self { frame: 0, scaled: 0, real: 0, dt: 0.0, real_dt: 0.0, pass: Pass::Unknown }
    }

    /// Begins the next frame, `dt` later on both clocks. A negative `dt` counts as zero.
    ///
    /// # Panics
    ///
    /// If `dt` is NaN or infinite.
    #[track_caller]
    pub fn advance(&mut self, dt: impl Seconds) {
        self.advance_apart(dt, dt);
    }

    /// Like [`advance`](Self::advance), with a separate step for the real clock.
    #[track_caller]
    pub fn advance_apart(&mut self, dt: impl Seconds, real_dt: impl Seconds) {
        self.step(Delta::new(dt), Delta::new(real_dt));
    }

    pub(super) fn step(&mut self, scaled: Delta, real: Delta) {
        self.frame = self.frame.saturating_add(1);
        self.scaled = self.scaled.saturating_add(scaled.nanos);
        self.real = self.real.saturating_add(real.nanos);
        self.dt = scaled.secs as f32;
        self.real_dt = real.secs as f32;
    }

    /// The scaled seconds that this frame took. In a fixed pass, the fixed step.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The seconds that this frame took, ignoring the time scale.
    #[inline]
    pub fn real_dt(&self) -> f32 {
        self.real_dt
    }

    /// How many frames have begun: 0 before the first tick, and 1 during it.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame.cast_unsigned()
    }

    /// The scaled time of all frames so far, this one included.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        to_duration(self.scaled)
    }

    /// The time of all frames so far, ignoring the time scale.
    #[inline]
    pub fn real_elapsed(&self) -> Duration {
        to_duration(self.real)
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Time")
            .field("frame", &self.frame)
            .field("dt", &self.dt)
            .field("real_dt", &self.real_dt)
            .field("elapsed", &self.elapsed())
            .field("real_elapsed", &self.real_elapsed())
            .finish()
    }
}
