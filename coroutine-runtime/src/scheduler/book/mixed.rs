//! Coroutines that wait on several clocks or passes at once.
//!
//! An entry can lie in one list only, so each of these borrows a record here, with a node for every alarm.

use alloc::vec::Vec;

use super::clone_in_place;
use super::lists::Lists;
use super::wheel::Wheels;
use crate::time::{Alarm, AlarmSet, Pass, Time};

const FIXED: u32 = 0;
const END_OF_FRAME: u32 = 1;
const FIRST_BUCKET: u32 = 2;
const NODES_PER_RECORD: u32 = 5;

pub struct Mixed {
    records: Vec<Record>,
    free: Vec<u32>,
    deadlines: Lists<i64>,
    wheels: Wheels,
}

clone_in_place!(Mixed { records, free, deadlines, wheels });

#[derive(Clone, Copy)]
struct Record {
    slot: u32,
    alarms: AlarmSet,
}

impl Default for Mixed {
    fn default() -> Self {
        Self { records: Vec::new(), free: Vec::new(), deadlines: Lists::default(), wheels: Wheels::new(FIRST_BUCKET) }
    }
}

impl Mixed {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.records.len() == self.free.len()
    }

    /// Makes a record, whose alarms are not yet filed.
    pub fn add(&mut self, slot: u32, alarms: AlarmSet) -> u32 {
        if let Some(record) = self.free.pop() {
            self.records[record as usize] = Record { slot, alarms };
            return record;
        }
        self.deadlines.open(FIRST_BUCKET);
        for _ in 0..NODES_PER_RECORD {
            self.deadlines.add(0);
        }
        self.records.push(Record { slot, alarms });
        self.free.reserve(self.records.len());
        self.records.len() as u32 - 1
    }

    pub fn remove(&mut self, record: u32) {
        nodes(record).for_each(|node| self.deadlines.unlink(node));
        self.free.push(record);
    }

    pub fn alarms(&self, record: u32) -> AlarmSet {
        self.records[record as usize].alarms
    }

    pub fn file(&mut self, record: u32, now: &Time) {
        for (node, alarm) in nodes(record).zip(self.alarms(record).iter()) {
            match alarm {
                Alarm::Fixed => self.deadlines.push(FIXED, node),
                Alarm::EndOfFrame => self.deadlines.push(END_OF_FRAME, node),
                Alarm::Frame(at) | Alarm::Scaled(at) | Alarm::Interval(at) | Alarm::Real(at) => {
                    self.deadlines[node] = at;
                    self.wheels.insert(&mut self.deadlines, node, alarm, now);
                }
                Alarm::Always | Alarm::Never => {}
            }
        }
    }

    #[inline]
    pub fn may_ring(&self, pass: Pass, now: &Time) -> bool {
        !self.is_empty()
            && match pass {
                Pass::Fixed => self.deadlines.first(FIXED).is_some(),
                Pass::EndOfFrame => self.deadlines.first(END_OF_FRAME).is_some(),
                Pass::Update | Pass::Unknown => self.wheels.need_turning(now),
            }
    }

    /// Hands `due` the slot behind each alarm that rings in `pass`.
    pub fn ring(&mut self, pass: Pass, now: &Time, mut due: impl FnMut(u32)) {
        let mut ring = |node: u32| due(self.records[(node / NODES_PER_RECORD) as usize].slot);
        match pass {
            Pass::Fixed => self.deadlines.drain(FIXED, |_, node| ring(node)),
            Pass::EndOfFrame => self.deadlines.drain(END_OF_FRAME, |_, node| ring(node)),
            Pass::Update | Pass::Unknown => self.wheels.expire(&mut self.deadlines, now, ring),
        }
    }
}

fn nodes(record: u32) -> core::ops::Range<u32> {
    record * NODES_PER_RECORD..(record + 1) * NODES_PER_RECORD
}
