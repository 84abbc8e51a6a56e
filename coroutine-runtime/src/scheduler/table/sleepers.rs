//! Who waits for which alarm: a bag for each kind of pass, and a timer wheel for each clock.
//!
//! A sleeper is an item of the caller's slice, named by its index. It is told its position, by which it is removed.

use super::bags::Bags;
use super::clone_in_place;
use super::wheel::{self, Wheel};
use crate::time::{Alarm, Pass, Time};

/// How many bags the passes take. Those of the wheels follow.
const PASS_BAGS: u32 = 3;

/// A tick of 2^24 ns is about one frame, so the first level spans 8.6 s and most timers are never moved.
const NANOS_PER_TICK_BITS: u32 = 24;

pub trait Sleeper {
    /// The deadline of its alarm, if that has one.
    fn deadline(&self) -> i64;

    fn set_position(&mut self, position: u32);
}

/// A sleeper that is nothing else.
#[derive(Clone, Copy, Default)]
pub struct Timer {
    pub deadline: i64,
    pub position: Option<u32>,
}

impl Sleeper for Timer {
    fn deadline(&self) -> i64 {
        self.deadline
    }

    fn set_position(&mut self, position: u32) {
        self.position = Some(position);
    }
}

pub struct Sleepers {
    bags: Bags,
    /// On the scaled clock, the real clock and the count of frames.
    wheels: [Wheel; 3],
}

clone_in_place!(Sleepers { bags, wheels });

#[inline]
fn bag_of(pass: Pass) -> u32 {
    match pass {
        Pass::Update | Pass::Unknown => 0,
        Pass::Fixed => 1,
        Pass::EndOfFrame => 2,
    }
}

#[inline]
fn readings(now: &Time) -> [i64; 3] {
    [now.scaled, now.real, now.frame]
}

/// Where an alarm is filed.
enum Target {
    Pass(Pass),
    /// The index of a wheel, and a deadline.
    Wheel(usize, i64),
}

#[inline(always)]
fn target_of(alarm: Alarm) -> Option<Target> {
    Some(match alarm {
        Alarm::Never => return None,
        Alarm::Always => Target::Pass(Pass::Update),
        Alarm::Fixed => Target::Pass(Pass::Fixed),
        Alarm::EndOfFrame => Target::Pass(Pass::EndOfFrame),
        Alarm::Scaled(at) | Alarm::Interval(at) => Target::Wheel(0, at),
        Alarm::Real(at) => Target::Wheel(1, at),
        Alarm::Frame(at) => Target::Wheel(2, at),
    })
}

impl Sleepers {
    /// Allocates nothing.
    pub fn new() -> Self {
        let wheel = |nth, tick_bits| Wheel::new(PASS_BAGS + nth * wheel::BAGS, tick_bits);
        Self { bags: Bags::new(), wheels: [wheel(0, NANOS_PER_TICK_BITS), wheel(1, NANOS_PER_TICK_BITS), wheel(2, 0)] }
    }

    /// Makes room for `total` sleepers on any alarms.
    pub fn reserve(&mut self, total: usize) {
        self.bags.open(PASS_BAGS + 3 * wheel::BAGS);
        self.bags.reserve(total);
    }

    /// Files the sleeper `number` under `alarm`, unless that never rings. `Always` rings in the next update pass.
    #[inline(always)]
    pub fn insert(&mut self, number: u32, sleeper: &mut impl Sleeper, alarm: Alarm, now: &Time) {
        let position = match target_of(alarm) {
            None => return,
            Some(Target::Pass(pass)) => {
                self.bags.open(PASS_BAGS);
                self.bags.push(bag_of(pass), number)
            }
            Some(Target::Wheel(nth, at)) => self.wheels[nth].insert(&mut self.bags, number, at, readings(now)[nth]),
        };
        sleeper.set_position(position);
    }

    #[inline]
    pub fn remove(&mut self, sleepers: &mut [impl Sleeper], position: u32) {
        if let Some(moved) = self.bags.swap_remove(position) {
            sleepers[moved as usize].set_position(position);
        }
    }

    /// Whether [`ring`](Self::ring) has anything to do.
    #[inline(always)]
    pub fn may_ring(&self, pass: Pass, now: &Time) -> bool {
        let turns = |nth: usize| self.wheels[nth].needs_turning(readings(now)[nth]);
        !self.bags.is_empty(bag_of(pass)) || (pass == Pass::Update && turns(0) | turns(1) | turns(2))
    }

    /// Takes out all who are due in `pass`, and hands them to `due`. Those who waited for just that pass come last,
    /// and the newest of them first.
    #[inline]
    pub fn ring<T: Sleeper>(&mut self, sleepers: &mut [T], pass: Pass, now: &Time, mut due: impl FnMut(u32, &mut T)) {
        for (wheel, now) in self.wheels.iter_mut().zip(readings(now)) {
            if pass == Pass::Update && wheel.needs_turning(now) {
                wheel.expire(&mut self.bags, sleepers, now, &mut due);
            }
        }
        let mut bag = self.bags.take(bag_of(pass));
        while let Some(block) = self.bags.next_block(&mut bag) {
            block.as_slice().iter().rev().for_each(|&number| due(number, &mut sleepers[number as usize]));
        }
    }

    pub fn is_in_a_wheel(&self, position: u32) -> bool {
        self.bags.bag_at(position) >= PASS_BAGS
    }

    /// Checks that each sleeper is where its alarm belongs, and returns how many there are.
    ///
    /// `alarm_at` is given a sleeper's number and position, and returns its alarm.
    pub fn check(&self, alarm_at: impl Fn(u32, u32) -> Alarm) -> usize {
        let mut count = 0;
        self.bags.for_each(|bag, position, number| {
            let belongs = match target_of(alarm_at(number, position)) {
                None => false,
                Some(Target::Pass(pass)) => bag == bag_of(pass),
                Some(Target::Wheel(nth, at)) => {
                    self.wheels[nth].bags().contains(&bag) && self.wheels[nth].needs_turning(at)
                }
            };
            assert!(belongs, "sleeper {number} would not wake in time from bag {bag}");
            count += 1;
        });
        count
    }
}
