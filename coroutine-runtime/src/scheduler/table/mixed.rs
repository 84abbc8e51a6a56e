//! Coroutines whose wait does not fit in an entry: it is on several clocks or passes at once, or on a group's clock.
//!
//! An entry can lie in one bag only, and has one deadline. So each of these borrows a record here, with a timer for
//! every alarm.

use alloc::vec::Vec;

use super::index_vec::IndexVec;
use super::sleepers::{Sleepers, Timer};
use super::{NONE, clone_in_place, slot_in};
use crate::time::{Alarm, AlarmSet, GroupClock, Pass, Time, Wakeup};

const TIMERS_PER_RECORD: u32 = 5;

pub struct Mixed {
    records: IndexVec<Record>,
    free: Vec<u32>,
    /// By slot, its record.
    record_of: IndexVec<u32>,
    timers: IndexVec<Timer>,
    sleepers: Sleepers,
}

clone_in_place!(Mixed { records, free, record_of, timers, sleepers });

#[derive(Clone, Copy)]
struct Record {
    slot: u32,
    wakeup: Wakeup,
}

impl Timer {
    /// What it is filed under, if it stands for `alarm`.
    fn alarm(&self, alarm: Alarm) -> Alarm {
        if let Alarm::Scaled(_) = alarm { Alarm::Scaled(self.deadline) } else { alarm }
    }
}

impl Mixed {
    pub fn new() -> Self {
        let (records, free, record_of, timers) = Default::default();
        Self { records, free, record_of, timers, sleepers: Sleepers::new() }
    }

    /// How many slots have a record.
    #[inline]
    pub fn len(&self) -> usize {
        self.records.len() - self.free.len()
    }

    /// Gives `slot` a record, whose alarms are not yet filed.
    pub fn add(&mut self, slot: u32, wakeup: Wakeup) {
        let record = self.free.pop().unwrap_or_else(|| {
            self.timers.extend([Timer::default(); TIMERS_PER_RECORD as usize]);
            self.records.push(Record { slot, wakeup });
            self.free.reserve(self.records.len());
            self.records.len() as u32 - 1
        });
        self.records[record] = Record { slot, wakeup };
        *slot_in(&mut self.record_of, slot, NONE) = record;
    }

    pub fn remove(&mut self, slot: u32) {
        for timer in self.timers_of(slot) {
            if let Some(position) = self.timers[timer].position.take() {
                self.sleepers.remove(&mut self.timers, position);
            }
        }
        self.free.push(self.record_of[slot]);
    }

    pub fn wakeup(&self, slot: u32) -> Wakeup {
        self.records[self.record_of[slot]].wakeup
    }

    pub fn alarms(&self, slot: u32) -> AlarmSet {
        self.wakeup(slot).to_set()
    }

    /// Files the alarms of `slot`, whose scaled deadline is on `clock` if it has one.
    pub fn file(&mut self, slot: u32, clock: Option<GroupClock>, now: &Time) {
        for (number, alarm) in self.timers_of(slot).zip(self.alarms(slot).iter()) {
            let timer = &mut self.timers[number];
            timer.deadline = match (alarm, clock) {
                (Alarm::Scaled(at), Some(clock)) => clock.to_shared(at),
                (Alarm::Frame(at) | Alarm::Scaled(at) | Alarm::Real(at), _) => at,
                _ => 0,
            };
            self.sleepers.insert(number, timer, timer.alarm(alarm), now);
        }
    }

    #[inline(always)]
    pub fn may_ring(&self, pass: Pass, now: &Time) -> bool {
        self.len() > 0 && self.sleepers.may_ring(pass, now)
    }

    /// Hands `due` the slot behind each alarm that rings in `pass`. Its other alarms stay filed.
    pub fn ring(&mut self, pass: Pass, now: &Time, due: &mut dyn FnMut(u32)) {
        self.sleepers.ring(&mut self.timers, pass, now, |number, timer| {
            timer.position = None;
            due(self.records[number / TIMERS_PER_RECORD].slot);
        });
    }

    fn timers_of(&self, slot: u32) -> core::ops::Range<u32> {
        let first = self.record_of[slot] * TIMERS_PER_RECORD;
        first..first + TIMERS_PER_RECORD
    }

    /// How many of the alarms of `slot` are filed.
    pub fn filed(&self, slot: u32) -> usize {
        assert_eq!(self.records[self.record_of[slot]].slot, slot, "a record names its slot");
        self.timers_of(slot).filter(|&timer| self.timers[timer].position.is_some()).count()
    }

    /// As [`Sleepers::check`].
    pub fn check(&self) -> usize {
        self.sleepers.check(|number, position| {
            assert_eq!(self.timers[number].position, Some(position), "a timer knows its position");
            let mut alarms = self.records[number / TIMERS_PER_RECORD].wakeup.to_set().iter();
            self.timers[number].alarm(alarms.nth((number % TIMERS_PER_RECORD) as usize).unwrap_or(Alarm::Never))
        })
    }
}
