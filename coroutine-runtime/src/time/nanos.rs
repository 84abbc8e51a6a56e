//! Turns the user's seconds into the integers that clocks count.

use core::time::Duration;

/// A reading of a clock, or a span between two. It covers 292 years.
pub(crate) type Nanos = i64;

const PER_SEC: f64 = 1e9;

/// Keeps the allowance on a very long wait below one frame.
const MAX_SLACK: Nanos = 2_000_000;

mod sealed {
    pub trait Sealed: Copy {
        fn secs(self) -> f64;

        /// Rounded to the nearest. Negative values and NaN give zero.
        fn nanos(self) -> i64 {
            ((self.secs() * super::PER_SEC + 0.5) as i64).max(0)
        }
    }
}

/// A span of time: `f32` or `f64` seconds, or a [`Duration`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a span of time",
    label = "expected seconds as `f32` or `f64`, or a `Duration`"
)]
pub trait Seconds: sealed::Sealed {}

impl Seconds for f32 {}
impl Seconds for f64 {}
impl Seconds for Duration {}

impl sealed::Sealed for f32 {
    fn secs(self) -> f64 {
        self.into()
    }
}

impl sealed::Sealed for f64 {
    fn secs(self) -> f64 {
        self
    }
}

impl sealed::Sealed for Duration {
    fn secs(self) -> f64 {
        self.as_secs_f64()
    }

    fn nanos(self) -> Nanos {
        self.as_nanos().try_into().unwrap_or(Nanos::MAX)
    }
}

#[cfg(feature = "alloc")]
pub(crate) fn nanos_of(span: impl Seconds) -> Nanos {
    span.nanos()
}

/// How far short of `span` a sum of rounded frame times may fall and still count as reaching it.
#[inline]
pub(crate) fn slack(span: Nanos) -> Nanos {
    (span / 1_000_000).min(MAX_SLACK)
}

/// A negative span gives zero.
pub(crate) fn to_duration(span: Nanos) -> Duration {
    Duration::from_nanos(span.try_into().unwrap_or(0))
}

/// One frame's time, checked.
#[derive(Clone, Copy)]
pub(super) struct Delta {
    pub(super) nanos: Nanos,
    /// Kept beside `nanos` so that a script reads back exactly the `f32` that the game passed.
    pub(super) secs: f64,
}

impl Delta {
    #[track_caller]
    pub(super) fn new(dt: impl Seconds) -> Self {
        let secs = dt.secs();
        if !secs.is_finite() {
            // Formatting a float would add 20 KB to a program.
            let secs = match secs {
                f64::INFINITY => "inf",
                f64::NEG_INFINITY => "-inf",
                _ => "NaN",
            };
            panic!("a frame's `dt` must be a finite number of seconds, but it is {secs}");
        }
        Self { nanos: dt.nanos(), secs: secs.max(0.0) }
    }
}
