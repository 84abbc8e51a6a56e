//! The length of one frame.

use crate::time::Seconds;

/// Scaled and real seconds, both finite and not negative.
#[derive(Clone, Copy, Default)]
pub(super) struct Elapsed {
    pub(super) scaled: f32,
    pub(super) real: f32,
}

impl Elapsed {
    /// Applies the scheduler's rule: a negative time counts as zero, and a NaN or infinite one panics.
    #[inline]
    #[track_caller]
    pub(super) fn new(scaled: impl Seconds, real: impl Seconds) -> Self {
        let (scaled, real) = (scaled.secs() as f32, real.secs() as f32);
        if !(scaled.is_finite() && real.is_finite()) {
            not_finite(scaled, real);
        }
        Self { scaled: scaled.max(0.0), real: real.max(0.0) }
    }
}

#[cold]
#[track_caller]
fn not_finite(scaled: f32, real: f32) -> ! {
    panic!("elapsed times must be finite, but `update` was given {scaled} (scaled) and {real} (real)")
}
