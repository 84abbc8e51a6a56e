//! Waiting for the first of several alarms.

use super::{Alarm, Nanos, Time, Wait, to_duration};

/// The earliest alarm of each kind. A combinator suspends on one, which it gathers from its branches.
///
/// Whatever suspends on a set may be resumed before it is due, and must then suspend again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AlarmSet {
    pub(crate) frame: i64,
    pub(crate) scaled: Nanos,
    pub(crate) real: Nanos,
    pub(crate) fixed: bool,
    pub(crate) end_of_frame: bool,
}

impl AlarmSet {
    /// The value of a deadline that is not set.
    pub(crate) const UNSET: i64 = i64::MAX;

    /// No alarm at all. An event or the end of another coroutine may still wake it.
    pub(crate) const NEVER: Self =
        Self { frame: Self::UNSET, scaled: Self::UNSET, real: Self::UNSET, fixed: false, end_of_frame: false };

    /// `Alarm::Always` adds nothing, since such a branch is resumed every time, and then reports a new alarm.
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
    pub(crate) fn merge(&mut self, other: &Self) {
        (self.frame, self.scaled) = (self.frame.min(other.frame), self.scaled.min(other.scaled));
        self.real = self.real.min(other.real);
        (self.fixed, self.end_of_frame) = (self.fixed | other.fixed, self.end_of_frame | other.end_of_frame);
    }

    /// The alarms that are set, the most frequent pass first.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Alarm> + use<> {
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

    /// The same as one alarm, unless several are set.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn only(&self) -> Option<Alarm> {
        const UNSET: i64 = AlarmSet::UNSET;
        match (self.frame, self.scaled, self.real, self.fixed, self.end_of_frame) {
            (UNSET, UNSET, UNSET, false, false) => Some(Alarm::Never),
            (frame, UNSET, UNSET, false, false) => Some(Alarm::Frame(frame)),
            (UNSET, at, UNSET, false, false) => Some(Alarm::Scaled(at)),
            (UNSET, UNSET, at, false, false) => Some(Alarm::Real(at)),
            (UNSET, UNSET, UNSET, true, false) => Some(Alarm::Fixed),
            (UNSET, UNSET, UNSET, false, true) => Some(Alarm::EndOfFrame),
            _ => None,
        }
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn is_due(&self, now: &Time) -> bool {
        self.iter().any(|alarm| alarm.is_due(now))
    }

    /// One plain wait that ends no later than the earliest alarm.
    pub(crate) fn to_wait(self, now: &Time) -> Wait {
        // Rounded up, so that a driver that sleeps exactly this long finds the alarm due.
        let secs = |at: Nanos, now: Nanos| to_duration(at.saturating_sub(now)).as_secs_f32().next_up();
        let mut alarms = self.iter();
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

impl FromIterator<Alarm> for AlarmSet {
    fn from_iter<I: IntoIterator<Item = Alarm>>(alarms: I) -> Self {
        let mut set = Self::NEVER;
        alarms.into_iter().for_each(|alarm| set.add(alarm));
        set
    }
}
