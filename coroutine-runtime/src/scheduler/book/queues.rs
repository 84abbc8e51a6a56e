//! Who runs in a pass, and in which order.
//!
//! Each kind of pass has a queue that is always sorted, and a coroutine that yields for the same pass again stays
//! where it is. Newcomers wait in a list of arrivals, and are merged in when the pass begins.

use alloc::vec::Vec;
use core::mem;

use super::signals::ANSWERED;
use super::{Book, Entry, Flags, NONE, Origin, State, Turn, grow};
use crate::generated::rarely;
use crate::scheduler::{Order, Outcome};
use crate::time::{Alarm, Pass, Request, Wait};

/// Those who were continued during a pass, in time for their turn in it.
const REJOINED: u32 = 6;
pub const FIRST_BUCKET: u32 = 7;

#[inline]
fn queue(pass: Pass) -> u32 {
    match pass {
        Pass::Update | Pass::Unknown => 0,
        Pass::Fixed => 1,
        Pass::EndOfFrame => 2,
    }
}

#[inline]
fn arrivals(pass: Pass) -> u32 {
    3 + queue(pass)
}

#[inline]
fn add(summoned: &mut Vec<u32>, slot: u32) {
    grow(summoned);
    summoned.push(slot);
}

/// A place in the queue.
#[derive(Clone, Copy)]
pub struct Queued {
    pub cell: u32,
    pub pool: u16,
    /// The link to the place after it.
    pub next: u32,
    pub every_frame: bool,
}

/// How far the running pass has come.
#[derive(Clone, Copy)]
pub struct Progress {
    pub pass: Pass,
    /// Cleanups are pending or the queue has changed, which has to be dealt with before the next turn.
    pub interrupted: bool,
    /// The turn is not that of an `EveryFrame` entry, or the book may have changed since it began.
    pub needs_check: bool,
    /// Whose turn it is. That entry stays in the queue, and needs no `EXECUTING` flag.
    turn: u32,
    /// Between turns, the link to the next entry in the queue.
    cursor: u32,
    /// Between turns, whose turn came last.
    reached: Origin,
    /// Runs from this one on began during the pass.
    first_new_serial: u64,
}

impl Progress {
    pub const BETWEEN_PASSES: Self = Self {
        pass: Pass::Unknown,
        interrupted: false,
        needs_check: false,
        turn: NONE,
        cursor: NONE,
        reached: Origin::NONE,
        first_new_serial: 0,
    };
}

impl Book {
    /// Sorts coroutines into the order in which they run.
    #[inline]
    fn place_of(&self, origin: Origin) -> Origin {
        let rank = if self.order == Order::ByType { self.ranks[usize::from(origin.pool())] } else { 0 };
        Origin::new(rank, origin.serial())
    }

    #[inline]
    fn place(&self, slot: u32) -> Origin {
        self.place_of(self.entries[slot].origin)
    }

    /// Queues an entry for the next pass of that kind to begin.
    #[inline(always)]
    pub(super) fn enqueue(&mut self, slot: u32, pass: Pass) {
        let goes_last = || self.entries.last(queue(pass)).is_none_or(|last| self.place(last) < self.place(slot));
        let list = if pass != self.progress.pass && goes_last() { queue(pass) } else { arrivals(pass) };
        self.entries.push(list, slot);
    }

    #[inline]
    pub(super) fn dequeue(&mut self, slot: u32) {
        if self.progress.cursor == slot {
            self.progress.cursor = self.entries.next(slot).unwrap_or(NONE);
        }
        self.progress.interrupted |= self.progress.turn != NONE;
        self.entries.unlink(slot);
    }

    /// Whether the running pass has yet to reach the place of an entry.
    fn lies_ahead(&self, slot: u32) -> bool {
        let reached = self.entries.get(self.progress.turn).map_or(self.progress.reached, |entry| entry.origin);
        self.place_of(reached) < self.place(slot)
    }

    /// The deadline of an entry that is in the update queue.
    pub(super) fn frame_of_next_turn(&self, slot: u32) -> i64 {
        let in_this_pass = self.progress.pass == Pass::Update && self.lies_ahead(slot);
        self.updated_frame.saturating_add((!in_this_pass).into())
    }

    /// Gives an entry a turn in the running pass, unless its turn has gone by.
    pub(super) fn rejoin_pass(&mut self, slot: u32) -> bool {
        let in_time = self.entries[slot].origin.serial() < self.progress.first_new_serial && self.lies_ahead(slot);
        if in_time {
            self.entries.push(REJOINED, slot);
            self.progress.interrupted = true;
        }
        in_time
    }

    /// Whether a pass of this kind would do anything. An idle frame is three of these checks.
    #[inline]
    pub fn has_work(&self, pass: Pass) -> bool {
        let (entries, now) = (&self.entries, &self.clock.time);
        let signalled = || self.events_pending || self.joins.lists.first(ANSWERED).is_some();
        entries.first(queue(pass)).is_some()
            || entries.first(arrivals(pass)).is_some()
            || !self.pending_cleanups.is_empty()
            || self.mixed.may_ring(pass, now)
            || (pass == Pass::Update && (self.wheels.need_turning(now) || signalled()))
    }

    /// Adds an entry to the pass that is about to begin, whatever its own alarm says.
    pub(super) fn summon(&mut self, slot: u32) {
        if !self.entries[slot].flags.any(Flags::PAUSED) {
            self.entries.unlink(slot);
            add(&mut self.summoned, slot);
        }
    }

    /// Fills the queue of `pass` with all who are due, and hands `woken` each that was not in it already.
    pub fn begin_pass(&mut self, pass: Pass, woken: impl Fn(&Entry)) {
        let now = &self.clock.time;
        self.entries.drain(arrivals(pass), |_, slot| add(&mut self.summoned, slot));
        self.mixed.ring(pass, now, |slot| add(&mut self.summoned, slot));
        if pass == Pass::Update {
            self.wheels.expire(&mut self.entries, now, |slot| add(&mut self.summoned, slot));
            self.summon_answered();
        }
        self.summoned.iter().for_each(|&slot| woken(&self.entries[slot]));
        let cursor = self.entries.first(queue(pass)).unwrap_or(NONE);
        self.progress = Progress { pass, cursor, first_new_serial: self.next_serial, ..Progress::BETWEEN_PASSES };
        self.merge_summoned();
    }

    /// Gives those who rejoined their places in the queue.
    pub fn seat_rejoined(&mut self) {
        self.progress.interrupted = false;
        if self.entries.first(REJOINED).is_some() {
            self.entries.drain(REJOINED, |_, slot| add(&mut self.summoned, slot));
            self.merge_summoned();
        }
    }

    /// Merges the summoned into the part of the queue that has yet to run.
    fn merge_summoned(&mut self) {
        let mut summoned = mem::take(&mut self.summoned);
        summoned.sort_unstable_by_key(|&slot| self.place(slot));
        summoned.dedup();
        let cursor = self.entries.get(self.progress.cursor).map(|_| self.progress.cursor);
        if let Some(&first) = summoned.first()
            && cursor.is_none_or(|cursor| self.place(first) < self.place(cursor))
        {
            self.progress.cursor = first;
        }
        let mut next = cursor;
        for slot in summoned.drain(..) {
            while let Some(earlier) = next.filter(|&next| self.place(next) < self.place(slot)) {
                next = self.entries.next(earlier);
            }
            match next {
                Some(next) => self.entries.insert_before(next, slot),
                None => self.entries.push(queue(self.progress.pass), slot),
            }
        }
        self.summoned = summoned;
    }

    /// Between turns, the link to the next in the queue.
    #[inline]
    pub fn cursor(&self) -> u32 {
        self.progress.cursor
    }

    /// The place that `link` leads to, unless it leads off the end of the queue.
    #[inline(always)]
    pub fn peek(&self, link: u32) -> Option<Queued> {
        let Some((entry, next)) = self.entries.peek(link) else {
            rarely();
            return None;
        };
        let every_frame = entry.state == State::EveryFrame;
        Some(Queued { cell: entry.cell.get(), pool: entry.origin.pool(), next, every_frame })
    }

    #[inline(always)]
    pub fn begin_turn(&mut self, slot: u32, every_frame: bool) {
        (self.current, self.progress.turn, self.progress.needs_check) = (slot, slot, !every_frame);
    }

    /// Whether the body of the coroutine in `slot` is on the call stack.
    #[inline]
    pub fn is_executing(&self, slot: u32) -> bool {
        self.progress.turn == slot || self.entries[slot].flags.any(Flags::EXECUTING)
    }

    /// Ends a turn that asks for the same pass again, or for a timer. Refuses if more is to be done than that.
    pub fn try_fast_yield(&mut self, request: &Request) -> bool {
        let slot = self.progress.turn;
        let entry = &mut self.entries[slot];
        let Request::Wait(wait) = *request else { return false };
        if entry.flags.any(Flags::EVENTFUL) || self.progress.interrupted {
            return false;
        }
        match (wait, entry.state) {
            (Wait::NextFrame, State::Frame | State::EveryFrame) => entry.state = State::EveryFrame,
            (Wait::FixedUpdate, State::Fixed) | (Wait::EndOfFrame, State::EndOfFrame) => {}
            (_, State::Mixed) => return false,
            _ => {
                let now = &self.clock.time;
                let alarm = Alarm::of(wait, now, || entry.alarm().interval_deadline());
                let Ok(alarm @ (Alarm::Scaled(_) | Alarm::Interval(_) | Alarm::Real(_))) = alarm else { return false };
                entry.set_alarm(alarm);
                self.entries.unlink(slot);
                self.wheels.insert(&mut self.entries, slot, alarm, now);
            }
        }
        true
    }

    /// Frees a coroutine that has finished in its turn. Refuses if more is to be done than that.
    #[inline(always)]
    pub fn try_fast_finish(&mut self) -> bool {
        let slot = self.progress.turn;
        let entry = &mut self.entries[slot];
        if entry.flags != Flags::EMPTY || entry.state == State::Mixed || self.progress.interrupted {
            return false;
        }
        self.entries.unlink(slot);
        self.free(slot, Outcome::Finished);
        true
    }

    /// Writes down all that the fast loop leaves implicit, so that this one's entry may be moved or freed.
    #[inline]
    pub fn leave_turn(&mut self) -> Turn {
        let slot = mem::replace(&mut self.progress.turn, NONE);
        let (entry, next) = self.entries.visit(slot).expect("a turn has begun");
        entry.flags.set(Flags::EXECUTING, true);
        (self.current, self.progress.cursor, self.progress.reached) = (NONE, next, entry.origin);
        Turn { slot, cell: entry.cell.get(), pool: entry.origin.pool() }
    }

    pub fn end_pass(&mut self) {
        (self.current, self.progress) = (NONE, Progress::BETWEEN_PASSES);
    }
}
