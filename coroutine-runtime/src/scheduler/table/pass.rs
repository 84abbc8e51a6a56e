//! Who runs in a pass, and how far it has come.
//!
//! The update queue lasts from frame to frame, and a coroutine that asks for the next frame stays where it is. The
//! queue of any other pass is made when that begins. A running pass holds its turns itself, so that it can walk them
//! with no borrow of the table. What a call changes in that queue is noted here, and applied after the turn.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

use super::entry::{Entry, Flags, Place};
use super::queue::{Queue, Turn, TurnOwner, index_of, make_room};
use super::{Innermost, Run, Table, clone_in_place, reserve_total};
use crate::protocol::EventKind;
use crate::time::Pass;

/// From this many slots on, the states of those who have slept are unlikely to be in the cache.
const CROWD: usize = 16_384;

/// How far the running pass has come.
#[derive(Default)]
pub(super) struct Progress {
    /// `Unknown` between passes.
    pub pass: Pass,
    /// Whether events were published for it.
    pub has_events: bool,
    /// Cleanups are pending or the queue has changed, which has to be dealt with before the next turn.
    pub interrupted: bool,
    /// Unless a turn in the queue is under way, the key of the turn that came last.
    reached: u64,
    /// Runs from this one on began during the pass.
    first_new_serial: u64,
    /// How many turns there has to be room for, once the pass has given its buffer back.
    pub reserved: usize,
    /// How many of its turns have become tombstones.
    buried: usize,
    /// The keys of turns that have yet to be made tombstones.
    pub removed: Vec<u64>,
    /// The key and the slot of each who is [`Place::Rejoining`], and of some who no longer are.
    pub rejoining: BinaryHeap<Reverse<(u64, u32)>>,
}

clone_in_place!(Progress {
    pass,
    has_events,
    interrupted,
    reached,
    first_new_serial,
    reserved,
    buried,
    removed,
    rejoining
});

/// What a pass does next.
pub enum NextTurns {
    /// The turns in its queue, up to this index.
    Until(usize),
    /// The turn of one who has rejoined. It is marked as executing.
    Rejoined(Run),
    Done,
}

/// Puts an entry that is in no list among those who are due in `pass`.
#[inline(always)]
fn mark_due(due: &mut Vec<Turn>, slot: u32, entry: &mut Entry, pass: Pass, slots: usize) {
    entry.set_place(if pass == Pass::Update { Place::UpdateQueue } else { Place::PassQueue });
    make_room(due, 1, slots);
    due.push(Turn::new(entry.start(), entry.address(), TurnOwner::new(slot, true)));
}

impl Table {
    /// Whether a pass of this kind would do anything. An idle frame is three of these checks.
    #[inline(always)]
    pub fn has_work(&self, pass: Pass) -> bool {
        let now = &self.clock.time;
        self.sleepers.may_ring(pass, now)
            || self.mixed.may_ring(pass, now)
            || (pass == Pass::Update && (!self.queue.turns.is_empty() || self.has_signals()))
    }

    /// Whether an event, the end of a run or mail may wake anybody in the next update pass.
    #[inline(always)]
    fn has_signals(&self) -> bool {
        self.signals.are_pending() || self.mail.has_arrivals()
    }

    /// Notes that this frame's update pass has begun, and tells whether that is news.
    #[inline]
    pub fn mark_updated(&mut self) -> bool {
        mem::replace(&mut self.updated_frame, self.clock.time.frame) != self.clock.time.frame
    }

    /// Adds an entry to the update pass that is about to begin, whatever its own alarm says.
    pub(super) fn wake(&mut self, slot: u32) {
        let (slots, entry) = (self.entries.len(), &self.entries[slot]);
        if entry.has(Flags::PAUSED) || entry.place() == Place::UpdateQueue {
            return;
        }
        if let Place::Bag(position) = entry.place() {
            self.sleepers.remove(&mut self.entries, position);
        }
        mark_due(&mut self.due, slot, &mut self.entries[slot], Pass::Update, slots);
    }

    /// Begins a pass, and hands over its turns until [`end_pass`](Self::end_pass).
    ///
    /// `events` are the kinds that were published for it. `prefetch` is shown the turns whose states may be cold.
    pub fn begin_pass(&mut self, pass: Pass, events: &[EventKind], prefetch: &dyn Fn(&[Turn])) -> Vec<Turn> {
        let Self { entries, due, sleepers, mixed, clock, .. } = self;
        let (now, slots) = (&clock.time, entries.len());
        sleepers.ring(entries, pass, now, |slot, entry| mark_due(due, slot, entry, pass, slots));
        if mixed.may_ring(pass, now) {
            mixed.ring(pass, now, &mut |slot| {
                let entry = &mut entries[slot];
                if entry.place() == Place::Nowhere {
                    mark_due(due, slot, entry, pass, slots);
                }
            });
        }
        if pass == Pass::Update && self.has_signals() {
            self.signals.has_events = false;
            self.waking.inspect(|waking| waking.wake(self, events));
        }

        self.innermost = Innermost::TURN;
        let progress = &mut self.progress;
        (progress.pass, progress.has_events) = (pass, !events.is_empty());
        (progress.reached, progress.first_new_serial) = (0, self.next_serial);
        if slots >= CROWD {
            prefetch(&self.due);
        }
        if self.due.len() > 1 {
            self.queue.sort(&mut self.due, &self.order, slots);
        }
        if pass != Pass::Update {
            return mem::take(&mut self.due);
        }
        if self.has_stale_turns {
            self.refresh_turns();
        }
        self.queue.compact();
        if !self.due.is_empty() {
            self.queue.merge(&self.due, &self.order, slots);
            self.due.clear();
        }
        mem::take(&mut self.queue.turns)
    }

    /// Applies what calls have changed in the running pass, which has come to `turns[next]`.
    #[inline]
    pub fn next_turns(&mut self, turns: &mut [Turn], next: usize) -> NextTurns {
        self.bury_removed(turns);
        // One who rejoins is never inserted. The queue runs up to its place, and then it has its turn.
        while let Some(&Reverse((key, slot))) = self.progress.rejoining.peek() {
            let entry = &self.entries[slot];
            if entry.place() != Place::Rejoining || self.order.key(entry.start()) != key {
                // It has been stopped, paused or restarted since it rejoined.
                self.progress.rejoining.pop();
                continue;
            }
            let end = index_of(turns, key, &self.order);
            if next < end {
                return NextTurns::Until(end);
            }
            self.progress.rejoining.pop();
            return NextTurns::Rejoined(self.execute_outside_queue(slot));
        }
        if next < turns.len() { NextTurns::Until(turns.len()) } else { NextTurns::Done }
    }

    #[inline]
    fn bury_removed(&mut self, turns: &mut [Turn]) {
        self.progress.interrupted = false;
        while let Some(key) = self.progress.removed.pop() {
            self.bury(&mut turns[index_of(turns, key, &self.order)]);
        }
    }

    /// Takes the turn that is under way out of the queue, so that its entry may be moved or freed.
    ///
    /// Returns its run, and the index of the next turn.
    pub(super) fn leave_turn(&mut self, turns: &mut [Turn]) -> (Run, usize) {
        let run = self.execute_outside_queue(self.turn.slot().expect("a turn is under way"));
        let index = index_of(turns, self.progress.reached, &self.order);
        self.bury(&mut turns[index]);
        (run, index + 1)
    }

    fn execute_outside_queue(&mut self, slot: u32) -> Run {
        let entry = &mut self.entries[slot];
        entry.set_place(Place::Nowhere);
        entry.set(Flags::EXECUTING, true);
        self.progress.reached = self.order.key(entry.start());
        Run::of(slot, entry)
    }

    /// Makes a tombstone of a turn of the running pass.
    #[inline(always)]
    pub(super) fn bury(&mut self, turn: &mut Turn) {
        turn.bury();
        self.progress.buried += 1;
    }

    /// Takes back the turns of the pass that has run.
    #[inline]
    pub(super) fn end_pass(&mut self, mut turns: Vec<Turn>) {
        self.signals.end_pass();
        self.progress.has_events = false;
        let tombstones = mem::take(&mut self.progress.buried);
        if mem::take(&mut self.progress.pass) == Pass::Update {
            self.queue = Queue { turns, tombstones };
            if self.queue.tombstones == self.queue.turns.len() {
                self.queue.compact();
            }
        } else {
            turns.clear();
            self.due = turns;
        }
        if self.progress.reserved > 0 {
            self.reserve_turns();
        }
    }

    #[cold]
    pub(super) fn reserve_turns(&mut self) {
        let total = mem::take(&mut self.progress.reserved);
        reserve_total(&mut self.queue.turns, total + self.queue.tombstones);
        reserve_total(&mut self.due, total);
    }

    /// Ends a pass that a panic has cut short, which takes a build without `std`. Those who were still due wait for
    /// the next.
    #[cold]
    pub(super) fn abandon_pass(&mut self, mut turns: Vec<Turn>) {
        self.progress.rejoining.clear();
        self.bury_removed(&mut turns);
        self.end_pass(turns);
        for slot in 0..self.entries.len() as u32 {
            let entry = &mut self.entries[slot];
            if matches!(entry.place(), Place::PassQueue | Place::Rejoining) {
                entry.set_place(Place::Nowhere);
                self.take_out(slot);
                self.file(slot);
            }
        }
    }

    /// Takes an entry out of the queue that it is in.
    pub(super) fn dequeue(&mut self, slot: u32) {
        let entry = &self.entries[slot];
        let key = self.order.key(entry.start());
        if entry.place() == Place::UpdateQueue && self.progress.pass != Pass::Update {
            self.queue.remove(key, &self.order);
        } else {
            self.progress.removed.push(key);
            self.progress.interrupted = true;
        }
    }

    /// Whether the running pass has yet to reach the place of a run that began before it.
    pub(super) fn lies_ahead(&self, slot: u32) -> bool {
        let key_of = |slot: u32| self.order.key(self.entries[slot].start());
        self.entries[slot].start().serial() < self.progress.first_new_serial
            && self.turn.slot().map_or(self.progress.reached, key_of) < key_of(slot)
    }

    /// The deadline of an entry that waits for its next turn in an update pass.
    #[inline]
    pub(super) fn frame_of_next_turn(&self, slot: u32) -> i64 {
        let in_this_pass = self.progress.pass == Pass::Update && self.lies_ahead(slot);
        self.updated_frame.saturating_add((!in_this_pass).into())
    }

    /// Gives an entry that is in no list a turn in the running pass, unless its turn has gone by.
    pub(super) fn rejoin_pass(&mut self, slot: u32) -> bool {
        let in_time = self.progress.pass != Pass::Unknown && self.lies_ahead(slot);
        if in_time {
            let entry = &mut self.entries[slot];
            entry.set_place(Place::Rejoining);
            self.progress.rejoining.push(Reverse((self.order.key(entry.start()), slot)));
            self.progress.interrupted = true;
        }
        in_time
    }
}
