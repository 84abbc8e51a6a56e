//! What the book knows of one coroutine. With its two links it takes 32 bytes.

use super::wheel::Timer;
use crate::scheduler::{Outcome, Status};
use crate::time::Alarm;

const SERIAL_BITS: u32 = 48;

#[derive(Clone, Copy)]
pub struct Entry {
    /// The deadline that `state` calls for. In a mixed entry, its record; in a free one, the next free slot.
    pub at: i64,
    pub origin: Origin,
    pub generation: U24,
    /// Where its state lies in its pool, while it is live.
    pub cell: U24,
    pub state: State,
    pub flags: Flags,
}

/// A coroutine's pool, and the serial number of its latest start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin(u64);

impl Origin {
    pub const NONE: Self = Self(0);

    /// Serial numbers are below this.
    pub const SERIALS: u64 = 1 << SERIAL_BITS;

    #[inline]
    pub fn new(pool: u16, serial: u64) -> Self {
        Self(u64::from(pool) << SERIAL_BITS | serial)
    }

    #[inline]
    pub fn pool(self) -> u16 {
        (self.0 >> SERIAL_BITS) as u16
    }

    #[inline]
    pub fn serial(self) -> u64 {
        self.0 % Self::SERIALS
    }
}

#[derive(Clone, Copy)]
pub struct U24([u8; 3]);

impl U24 {
    #[inline]
    pub fn new(value: u32) -> Self {
        let [a, b, c, _] = value.to_le_bytes();
        Self([a, b, c])
    }

    #[inline]
    pub fn get(self) -> u32 {
        let [a, b, c] = self.0;
        u32::from_le_bytes([a, b, c, 0])
    }
}

/// Why a slot has no run or, from `Always` on, the kind of [`Alarm`] that its run waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Free,
    Idle,
    Stopped,
    Finished,
    Failed,
    Always,
    Never,
    Frame,
    /// In the update queue for its next turn, and with no eventful flag. Its deadline is implied, so turns that ask for
    /// the next frame again write nothing.
    EveryFrame,
    Scaled,
    Interval,
    Real,
    Fixed,
    EndOfFrame,
    /// Several alarms at once.
    Mixed,
}

impl State {
    /// Where a run that ended so leaves a registered coroutine.
    #[inline]
    pub fn after(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Finished => Self::Finished,
            Outcome::Failed => Self::Failed,
            Outcome::Stopped | Outcome::Gone => Self::Stopped,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flags(u8);

impl Flags {
    pub const EMPTY: Self = Self(0);
    pub const REGISTERED: Self = Self(1);
    pub const OWN_PAUSE: Self = Self(1 << 1);
    pub const GROUP_PAUSE: Self = Self(1 << 2);
    /// It has subscriptions.
    pub const LISTENING: Self = Self(1 << 3);
    /// Its body is on the call stack, so stops, restarts and pauses are only noted until it yields. Ask
    /// `Book::is_executing`, since a turn in the fast loop does not set this.
    pub const EXECUTING: Self = Self(1 << 4);
    pub const STOP: Self = Self(1 << 5);
    pub const RESTART: Self = Self(1 << 6);

    pub const PAUSED: Self = Self::OWN_PAUSE.union(Self::GROUP_PAUSE);
    /// Whatever needs attention when the coroutine yields.
    pub const EVENTFUL: Self = Self::PAUSED.union(Self::LISTENING).union(Self::STOP);

    #[inline]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn any(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    #[inline]
    pub fn set(&mut self, flags: Self, on: bool) {
        self.0 = if on { self.0 | flags.0 } else { self.0 & !flags.0 };
    }
}

impl Entry {
    /// A slot that holds nothing and is on no free list.
    #[inline]
    pub fn vacant(generation: u32) -> Self {
        let (generation, cell) = (U24::new(generation), U24::new(0));
        Self { at: 0, origin: Origin::NONE, generation, cell, state: State::Free, flags: Flags::EMPTY }
    }

    /// Whether it has a run, and so a cell.
    #[inline]
    pub fn is_live(&self) -> bool {
        self.state >= State::Always
    }

    /// Whether it has a run that has been stopped, but has yet to yield.
    #[inline]
    pub fn is_stopping(&self) -> bool {
        self.flags.any(Flags::STOP) && !self.flags.any(Flags::RESTART)
    }

    pub fn status(&self) -> Option<Status> {
        Some(match self.state {
            State::Free => return None,
            State::Idle => Status::Idle,
            State::Stopped => Status::Stopped,
            State::Finished => Status::Finished,
            State::Failed => Status::Failed,
            _ if self.is_stopping() => Status::Stopped,
            _ if self.flags.any(Flags::PAUSED) => Status::Paused,
            _ => Status::Running,
        })
    }

    /// How its last run ended, unless it has a run or is yet to have one.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.state {
            State::Stopped => Some(Outcome::Stopped),
            State::Finished => Some(Outcome::Finished),
            State::Failed => Some(Outcome::Failed),
            _ => None,
        }
    }

    /// Its one alarm. For a `Mixed` or an `EveryFrame` entry, ask `Book::wakeup`.
    #[inline]
    pub fn alarm(&self) -> Alarm {
        match self.state {
            State::Always => Alarm::Always,
            State::Frame => Alarm::Frame(self.at),
            State::Scaled => Alarm::Scaled(self.at),
            State::Interval => Alarm::Interval(self.at),
            State::Real => Alarm::Real(self.at),
            State::Fixed => Alarm::Fixed,
            State::EndOfFrame => Alarm::EndOfFrame,
            _ => Alarm::Never,
        }
    }

    #[inline]
    pub fn set_alarm(&mut self, alarm: Alarm) {
        (self.state, self.at) = match alarm {
            Alarm::Always => (State::Always, 0),
            Alarm::Never => (State::Never, 0),
            Alarm::Frame(at) => (State::Frame, at),
            Alarm::Scaled(at) => (State::Scaled, at),
            Alarm::Interval(at) => (State::Interval, at),
            Alarm::Real(at) => (State::Real, at),
            Alarm::Fixed => (State::Fixed, 0),
            Alarm::EndOfFrame => (State::EndOfFrame, 0),
        };
    }
}

impl Timer for Entry {
    #[inline]
    fn deadline(&self) -> i64 {
        self.at
    }
}
