//! The life of a slot, and what can be asked about one.
//!
//! ```text
//!          admit           begin_run            end_run
//! Free ──────────▶ Idle ────────────▶ Live ──────────────▶ Free, if it is not registered
//!   ▲               │                 ▲  │
//!   │  unregister   │       begin_run │  ▼ end_run
//!   └───────────────┴──────────────── Ended
//! ```

use alloc::vec::Vec;
use core::mem;

use super::entry::{Entry, Flags, Life, Place};
use super::order::{RunOrder, Start};
use super::queue::{Address, Queue, Turn, TurnOwner};
use super::{NONE, Table, grow, slot_in};
use crate::scheduler::hook::Resumption;
use crate::scheduler::id::{Key, LIMIT};
use crate::scheduler::{CoroutineId, Order, Outcome, Status};
use crate::time::Shift;

/// A run, and where its state lies.
#[derive(Clone, Copy)]
pub struct Run {
    pub slot: u32,
    pub pool: u16,
    pub cell: u32,
    pub has_own_clock: bool,
}

impl Run {
    #[inline]
    pub(super) fn of(slot: u32, entry: &Entry) -> Self {
        Self { slot, pool: entry.start().pool(), cell: entry.cell(), has_own_clock: entry.has_own_clock() }
    }
}

/// The state of a run that has ended. It no longer belongs to a slot, so the coroutine may already run again.
#[derive(Clone, Copy)]
pub struct EndedRun {
    pub id: CoroutineId,
    pub start: Start,
    pub cell: u32,
    /// How far the clocks that it saw were from the scheduler's, so that its cleanups do not see them jump.
    pub offset: Shift,
    pub resumption: Resumption,
}

/// What the table knows of a registered coroutine, beyond its entry.
#[derive(Clone, Copy)]
pub(super) struct Registration {
    /// Where its call lies in its pool.
    pub call: u32,
    /// Where its last run was put in the list of pending cleanups. Another may be there by now.
    pub pending_cleanup: u32,
}

/// Whose body is innermost on the call stack.
#[derive(Clone, Copy)]
pub struct Innermost(u32);

impl Innermost {
    /// That of the turn that is under way, if one is.
    pub const TURN: Self = Self(NONE);
    /// A cleanup's, which belongs to no slot.
    pub const CLEANUP: Self = Self(NONE - 1);

    /// That of a run that is executing outside the queues.
    #[inline]
    pub fn run(run: Run) -> Self {
        Self(run.slot)
    }
}

/// What was asked of a run while it was executing.
pub struct Noted {
    pub stop: bool,
    pub restart: bool,
    pub pause: bool,
}

impl Table {
    /// How many coroutines there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// How many slots there are, free or not.
    pub fn slots(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn id(&self, slot: u32) -> CoroutineId {
        CoroutineId(self.keys.id(Key::new(self.tag, self.entries[slot].generation(), slot)))
    }

    /// The slot that `id` names, unless it is stale or another scheduler's.
    #[inline]
    pub fn find(&self, id: CoroutineId) -> Option<u32> {
        let slot = self.keys.home(id.0).slot();
        (self.entries.get(slot as usize)?.life() != Life::Free && self.id(slot) == id).then_some(slot)
    }

    /// The slots that are not free, by index.
    pub fn used_slots(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.entries.iter()).filter(|(_, entry)| entry.life() != Life::Free).map(|(slot, _)| slot)
    }

    /// Those slots in start order, after any that were never started.
    pub fn in_start_order(&self) -> Vec<u32> {
        let (mut slots, mut turns) = (Vec::new(), Vec::new());
        for slot in self.used_slots() {
            match self.start_of(slot) {
                start if start.serial() == 0 => slots.push(slot),
                start => turns.push(Turn::new(start, Address::NOWHERE, TurnOwner::new(slot, false))),
            }
        }
        // Dropping a scheduler comes here, so std's sort would be in every program. That of a pass already is, and it
        // is quickest on turns in reverse order.
        turns.reverse();
        Queue::default().sort(&mut turns, &RunOrder::new(Order::ByStart), 0);
        slots.extend(turns.iter().map(Turn::slot));
        slots
    }

    #[inline]
    pub fn start_of(&self, slot: u32) -> Start {
        self.entries[slot].start()
    }

    /// The serial number of the latest start of a coroutine, unless it has been freed.
    pub fn serial_of(&self, id: CoroutineId) -> Option<u64> {
        self.find(id).map(|slot| self.start_of(slot).serial())
    }

    /// The serial number that the next run to begin will have.
    pub fn next_serial(&self) -> u64 {
        self.next_serial
    }

    #[inline]
    pub fn status(&self, slot: u32) -> Option<Status> {
        self.entries[slot].status()
    }

    /// Whether it is running or paused.
    #[inline]
    pub fn is_live(&self, slot: u32) -> bool {
        matches!(self.status(slot), Some(Status::Running | Status::Paused))
    }

    #[inline]
    pub fn run_of(&self, slot: u32) -> Option<Run> {
        let entry = &self.entries[slot];
        (entry.life() == Life::Live).then(|| Run::of(slot, entry))
    }

    /// Where its call lies in its pool, if it is registered.
    pub fn call_of(&self, slot: u32) -> Option<u32> {
        self.entries[slot].has(Flags::REGISTERED).then(|| self.registrations[slot].call)
    }

    /// The slot whose body is innermost on the call stack, if any is.
    #[inline]
    pub fn executing(&self) -> Option<u32> {
        match self.innermost.0 {
            NONE => self.turn.slot(),
            slot => (slot < LIMIT).then_some(slot),
        }
    }

    /// The slot whose turn in a queue is under way, if one is.
    pub fn turn_slot(&self) -> Option<u32> {
        self.turn.slot()
    }

    /// Whether the body of the coroutine in `slot` is anywhere on the call stack.
    #[inline]
    pub fn is_executing(&self, slot: u32) -> bool {
        self.turn.slot() == Some(slot) || self.entries[slot].has(Flags::EXECUTING)
    }

    /// Returns the one before, to be set again afterwards.
    #[inline]
    pub fn set_innermost(&mut self, innermost: Innermost) -> Innermost {
        mem::replace(&mut self.innermost, innermost)
    }

    #[inline]
    pub(super) fn is_any_stopping(&self) -> bool {
        self.stopping > 0
    }

    #[inline]
    pub fn noted(&self, slot: u32) -> Noted {
        let entry = &self.entries[slot];
        Noted { stop: entry.has(Flags::STOP), restart: entry.has(Flags::RESTART), pause: entry.has(Flags::OWN_PAUSE) }
    }

    /// Takes a slot for an idle coroutine of `pool`.
    pub fn admit(&mut self, pool: u16, group: Option<u32>) -> u32 {
        self.admit_with(pool, group, |_| {}).0.slot()
    }

    /// The same, and lets `prepare` go on with the entry while that is at hand.
    #[inline(always)]
    fn admit_with(&mut self, pool: u16, group: Option<u32>, prepare: impl FnOnce(&mut Entry)) -> CoroutineId {
        if self.first_free == NONE {
            self.add_slot();
        }
        let slot = self.first_free;
        let entry = &mut self.entries[slot];
        let Place::FreeList(next) = entry.place() else { unreachable!("the free list holds only free slots") };
        entry.occupy(Start::never(pool));
        prepare(entry);
        let id = CoroutineId(Key::new(self.tag, entry.generation(), slot));
        (self.first_free, self.len) = (next, self.len + 1);
        group.inspect(|&group| self.enrol(slot, group));
        id
    }

    pub(super) fn enrol(&mut self, slot: u32, group: u32) {
        self.entries[slot].set(Flags::GROUP_PAUSE, self.groups.is_frozen(group));
        self.groups.members.enrol(group, slot);
        self.follow_group_clock(slot);
    }

    #[cold]
    fn add_slot(&mut self) {
        // A slot that a shrink has cut off may have been retired.
        while self.first_free == NONE {
            let slot = self.entries.len() as u32;
            assert!(slot < LIMIT, "a scheduler holds at most {LIMIT} coroutines");
            grow(&mut self.entries, 1);
            self.entries.push(Entry::vacant(self.keys.first_generation(slot)));
            self.entries[slot].recycle(slot, &mut self.first_free);
        }
    }

    /// Marks a coroutine as registered, with its call at `call` in its pool.
    pub fn register(&mut self, slot: u32, call: u32) {
        self.entries[slot].set(Flags::REGISTERED, true);
        let registration = Registration { call, pending_cleanup: NONE };
        *slot_in(&mut self.registrations, slot, registration) = registration;
    }

    /// Frees a registered coroutine or, if it has a run, has it freed when that ends.
    pub fn unregister(&mut self, slot: u32) {
        let entry = &mut self.entries[slot];
        entry.set(Flags::REGISTERED, false);
        if entry.life() != Life::Live {
            self.free(slot, Outcome::Stopped);
        }
    }

    /// Begins a run whose state is in `cell`. It is last in start order, marked as executing, and not filed.
    pub fn begin_run(&mut self, slot: u32, cell: u32) -> Run {
        let pool = self.start_of(slot).pool();
        let start = self.next_start(pool);
        self.entries[slot].begin_run(start, cell, Flags::EXECUTING);
        self.follow_group_clock(slot);
        Run::of(slot, &self.entries[slot])
    }

    #[inline(always)]
    fn next_start(&mut self, pool: u16) -> Start {
        self.order.rank(pool);
        self.next_serial += 1;
        Start::new(pool, self.next_serial - 1)
    }

    /// [`admit`](Self::admit), and then [`begin_run`](Self::begin_run).
    #[inline(always)]
    pub fn admit_run(&mut self, pool: u16, group: Option<u32>, cell: u32) -> (Run, CoroutineId) {
        let start = self.next_start(pool);
        let id = self.admit_with(pool, group, |entry| entry.begin_run(start, cell, Flags::EXECUTING));
        let slot = id.0.slot();
        (Run { slot, pool, cell, has_own_clock: group.is_some() && self.has_own_clock(slot) }, id)
    }

    /// The same, for a run that takes its first step in the next update pass.
    pub fn spawn(&mut self, pool: u16, group: Option<u32>, cell: u32) -> CoroutineId {
        let (Run { slot, .. }, id) = self.admit_run(pool, group, cell);
        let entry = &mut self.entries[slot];
        entry.set(Flags::EXECUTING, false);
        if !entry.has(Flags::PAUSED) {
            self.file(slot);
        }
        id
    }

    /// Ends a run. If it is executing, this only notes that it ends at its next yield.
    pub fn stop(&mut self, slot: u32) -> Option<EndedRun> {
        if !self.is_executing(slot) {
            return Some(self.end_run(slot, Outcome::Stopped));
        }
        let entry = &mut self.entries[slot];
        self.stopping += u32::from(!entry.has(Flags::STOP));
        entry.set(Flags::STOP, true);
        entry.set(Flags::RESTART.union(Flags::OWN_PAUSE), false);
        None
    }

    /// Notes that a registered run which was stopped while executing starts again once it has ended.
    pub fn note_restart(&mut self, slot: u32) {
        let entry = &mut self.entries[slot];
        entry.set(Flags::RESTART, entry.has(Flags::STOP) && entry.has(Flags::REGISTERED));
    }

    /// Ends the run in `slot`, tells its waiters, and frees the slot unless it is registered.
    pub fn end_run(&mut self, slot: u32, outcome: Outcome) -> EndedRun {
        self.unfile(slot);
        self.forget_mixed(slot);
        if self.entries[slot].has(Flags::LISTENING) {
            self.sweep_subscriptions(slot, false);
        }
        let offset = if self.has_own_clock(slot) { self.offset_of(slot) } else { Shift::default() };
        let (id, resumption, entry) = (self.id(slot), self.resumption(slot), &mut self.entries[slot]);
        let ended = EndedRun { id, start: entry.start(), cell: entry.cell(), offset, resumption };
        self.stopping -= u32::from(entry.has(Flags::STOP));
        if entry.has(Flags::REGISTERED) {
            entry.end_run(outcome);
            self.signals.answer_joins(slot, outcome);
        } else {
            self.free(slot, outcome);
        }
        ended
    }

    /// Frees a slot that is in no list, and tells those who waited for it.
    fn free(&mut self, slot: u32, outcome: Outcome) {
        self.entries[slot].vacate(slot, &mut self.first_free);
        self.len -= 1;
        self.signals.answer_joins(slot, outcome);
        self.groups.members.withdraw(slot);
    }

    /// The free list, in the order that it is used.
    pub(super) fn free_slots(&self) -> impl Iterator<Item = u32> {
        let link = |slot| (slot != NONE).then_some(slot);
        core::iter::successors(link(self.first_free), move |&slot| match self.entries[slot].place() {
            Place::FreeList(next) => link(next),
            place => unreachable!("slot {slot} is on the free list, but its place is {place:?}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::Clock;

    #[test]
    fn a_slot_is_retired_before_its_generation_wraps() {
        let mut table = Table::new(0, Order::ByStart, Clock::new());
        table.entries.push(Entry::vacant(LIMIT - 1));
        table.entries[0].recycle(0, &mut table.first_free);
        let slot = table.admit(0, None);
        let last = table.id(slot);
        table.free(slot, Outcome::Stopped);
        assert_ne!(table.admit(0, None), slot);
        assert_eq!(table.find(last), None);
        table.check_invariants();
    }
}
