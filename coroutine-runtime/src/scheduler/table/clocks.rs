//! Runs whose clocks are not the scheduler's: members of a scaled group, and those that have been fast-forwarded.
//!
//! The scaled deadlines of such a run, in the table and inside its state, are readings of its group's clock. Only its
//! timer in the wheel is a reading of the scheduler's. So a new scale files the timers again, and touches no state.
//!
//! A fast-forward moves the deadlines back, and adds as much to the run's *lead*, which only the script itself sees.

use super::entry::{Life, Place};
use super::{Table, slot_in};
use crate::time::{GroupClock, Shift, Time};

impl Table {
    #[inline(always)]
    pub fn has_own_clock(&self, slot: u32) -> bool {
        self.entries[slot].has_own_clock()
    }

    pub(super) fn clock_of(&self, slot: u32) -> Option<GroupClock> {
        self.groups.clock(self.groups.members.of(slot)?)
    }

    /// The clocks of a group, as its members would see them now.
    pub fn now_in(&self, group: u32) -> Time {
        self.groups.clock(group).map_or(self.now(), |clock| clock.view(&self.now()))
    }

    /// The clocks that the deadlines of a run are readings of.
    #[inline]
    pub fn now_of(&self, slot: u32) -> Time {
        if self.has_own_clock(slot) { self.own_now(slot) } else { self.now() }
    }

    #[inline(never)]
    fn own_now(&self, slot: u32) -> Time {
        self.groups.members.of(slot).map_or(self.now(), |group| self.now_in(group))
    }

    /// How far ahead of those the clocks are that the run sees.
    pub fn lead_of(&self, slot: u32) -> Shift {
        self.leads.get(slot as usize).copied().filter(|_| self.has_own_clock(slot)).unwrap_or_default()
    }

    /// From the scheduler's clocks to those that the run sees.
    #[cold]
    pub(super) fn offset_of(&self, slot: u32) -> Shift {
        Shift::freeze(&self.now()).then(&Shift::thaw(&self.now_of(slot))).then(&self.lead_of(slot))
    }

    pub(super) fn add_lead(&mut self, slot: u32, more: &Shift) {
        self.give_own_clock(slot);
        *slot_in(&mut self.leads, slot, Shift::default()) = self.lead_of(slot).then(more);
    }

    /// Puts a run that has just begun or joined a group on that group's clock.
    #[inline]
    pub(super) fn follow_group_clock(&mut self, slot: u32) {
        if self.clock_of(slot).is_some() && self.entries[slot].life() == Life::Live {
            self.give_own_clock(slot);
        }
    }

    fn give_own_clock(&mut self, slot: u32) {
        let entry = &mut self.entries[slot];
        if !entry.has_own_clock() {
            entry.give_own_clock();
            self.has_stale_turns |= entry.place() == Place::UpdateQueue;
            // What an earlier run in this slot has left.
            self.leads.get_mut(slot as usize).into_iter().for_each(|lead| *lead = Shift::default());
        }
    }

    /// Tells the turns in the update queue of the clocks that their runs have been given since the last update pass.
    ///
    /// A new scale counts from the next frame, so until then the scheduler's clock was right for them.
    #[cold]
    pub(super) fn refresh_turns(&mut self) {
        self.has_stale_turns = false;
        for turn in self.queue.turns.iter_mut().filter(|turn| !turn.is_tombstone()) {
            turn.set_address(self.entries[turn.slot()].address());
        }
    }

    pub fn group_scale(&self, group: u32) -> f32 {
        self.groups.records[group].scale
    }

    /// Sets the scale of a group, and so the rate of its clock and of those inside it.
    pub fn set_group_scale(&mut self, root: u32, scale: f32) {
        self.groups.records[root].scale = scale;
        let now = self.clock.time;
        self.for_each_within(root, |table, group| {
            let (rate, mut clock) = (table.rate_of(group), table.groups.clock(group).unwrap_or(GroupClock::new(&now)));
            if rate != clock.rate {
                clock.set_rate(rate, &now);
                table.groups.set_clock(group, Some(clock));
                table.refile_members(group);
            }
        });
    }

    /// Takes away the clock of a group whose members are about to be stopped. Their leads make up for it, so that their
    /// cleanups see no jump.
    pub(super) fn remove_clock(&mut self, group: u32) {
        let offset = Shift::freeze(&self.now()).then(&Shift::thaw(&self.now_in(group)));
        let mut next = self.groups.clock(group).and(self.groups.members.first(group));
        while let Some(slot) = next {
            if self.has_own_clock(slot) {
                self.add_lead(slot, &offset);
            }
            next = self.groups.members.next(slot);
        }
        self.groups.set_clock(group, None);
    }

    /// The rate that the clock of a group should have, if that of its parent is right.
    pub(super) fn rate_of(&self, group: u32) -> f64 {
        let outer = self.groups.nesting.of(group).and_then(|parent| self.groups.clock(parent));
        GroupClock::rate_inside(outer.map_or(1.0, |clock| clock.rate), self.group_scale(group))
    }

    fn refile_members(&mut self, group: u32) {
        let mut next = self.groups.members.first(group);
        while let Some(slot) = next {
            self.follow_group_clock(slot);
            if self.is_asleep(slot) {
                self.take_out(slot);
                self.file(slot);
            }
            next = self.groups.members.next(slot);
        }
    }
}
