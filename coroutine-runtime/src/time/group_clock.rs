//! A scaled clock that runs faster or slower than the scheduler's.

use super::{Nanos, Time};

/// A straight line from the scheduler's scaled clock to a group's. It is never ticked, so it costs nothing a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GroupClock {
    /// The product of the scales of the group and of those around it.
    pub(crate) rate: f64,
    /// The frame in which the rate last changed, and the rate that still holds for that frame's `dt`.
    pub(crate) changed_in: i64,
    pub(crate) old_rate: f64,
    /// What the scheduler's clock and this one read in that frame.
    pub(crate) since: Nanos,
    pub(crate) reading: Nanos,
}

impl GroupClock {
    /// The highest rate. With it, no product of scales is infinite.
    pub(crate) const MAX_RATE: f64 = f32::MAX as f64;

    /// One that has kept pace with the scheduler's until `now`.
    pub(crate) fn new(now: &Time) -> Self {
        Self { rate: 1.0, changed_in: now.frame, old_rate: 1.0, since: now.scaled, reading: now.scaled }
    }

    /// The rate of a group with this `scale`, inside one with the rate `outer`.
    pub(crate) fn rate_inside(outer: f64, scale: f32) -> f64 {
        (outer * f64::from(scale)).min(Self::MAX_RATE)
    }

    /// Changes the rate, from the frame after `now`.
    pub(crate) fn set_rate(&mut self, rate: f64, now: &Time) {
        let (old_rate, reading) = (self.rate_in(now.frame), self.read(now.scaled));
        *self = Self { rate, changed_in: now.frame, old_rate, since: now.scaled, reading };
    }

    /// The clocks as the group's members have them, when the scheduler has `now`.
    pub(crate) fn view(&self, now: &Time) -> Time {
        let dt = (f64::from(now.dt) * self.rate_in(now.frame)).min(Self::MAX_RATE) as f32;
        Time { scaled: self.read(now.scaled), dt, ..*now }
    }

    /// The reading of the scheduler's clock at which this one reaches `deadline`, if its rate stays as it is.
    pub(crate) fn to_shared(self, deadline: Nanos) -> Nanos {
        match deadline.saturating_sub(self.reading) {
            ..=0 => self.since,
            span => {
                // Rounded up. At a rate of zero this is infinite, and the cast saturates.
                let exact = span as f64 / self.rate;
                let whole = exact as Nanos;
                self.since.saturating_add(whole).saturating_add(((whole as f64) < exact).into())
            }
        }
    }

    fn rate_in(&self, frame: i64) -> f64 {
        if frame == self.changed_in { self.old_rate } else { self.rate }
    }

    /// Rounded to the nearest, so that a rate which changes in every frame does not drift.
    fn read(&self, shared: Nanos) -> Nanos {
        self.reading.saturating_add((shared.saturating_sub(self.since) as f64 * self.rate + 0.5) as Nanos)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_has_come_when_its_shared_reading_has() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let now = Time { scaled: rng.i64(0..1 << 50), ..Time::new() };
            let mut clock = GroupClock::new(&now);
            clock.set_rate(f64::from(10_f32.powf(6.0 * rng.f32() - 3.0)), &now);
            let deadline = now.scaled + rng.i64(1..1 << 40);
            let shared = clock.to_shared(deadline);
            assert!(clock.read(shared) >= deadline, "{clock:?} wakes before {deadline}");
            assert!(clock.read(shared - 2) <= deadline, "{clock:?} wakes long after {deadline}");
        }
    }
}
