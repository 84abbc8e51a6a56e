//! What holds whenever the table is not borrowed, and so whenever the user's code runs.
//!
//! 1. A free slot is on the free list, unless it is retired. `len` counts the others, and each has its own id.
//! 2. No two runs have the same serial number, and each is below the next.
//! 3. Only a run is in a bag or a queue, has a mixed record or a subscription, or has a stop or its own pause noted.
//! 4. A run that is paused or executing is in no list. The turn that is under way is the exception: it stays in its
//!    queue.
//! 5. Every other run will be woken in time: it is in the bag for its alarm, in a queue or rejoining, or all of its
//!    mixed alarms are filed. One that waits for no alarm may be in no list.
//! 6. A bag and its members agree on their positions.
//! 7. The update queue is sorted, and has one turn for each entry that says it is there, and counted tombstones.
//! 8. A turn that needs no check belongs to a run that waits for the next update and has no subscription.
//! 9. A group is frozen if it or one around it is paused or held, and its members are paused then. The rate of its
//!    clock is the product of those scales, and the runs in a group with a clock say so.
//! 10. Between passes nothing is due, rejoining or about to be removed.
//! 11. A free slot has no mail.

use alloc::vec::Vec;

use super::entry::{Entry, Flags, Life, Place, Waiting};
use super::subscriptions::Subscriptions;
use super::{NONE, Table};
use crate::scheduler::id::LIMIT;
use crate::time::{Alarm, Pass};

impl Table {
    /// Panics if an invariant is broken. While an update pass runs it holds its queue, so 7 and 8 are left out.
    pub fn check_invariants(&self) {
        let count = |test: &dyn Fn(&Entry) -> bool| self.entries.iter().filter(|entry| test(entry)).count();
        let reusable = count(&|entry| entry.life() == Life::Free && entry.generation() < LIMIT);
        assert_eq!(self.free_slots().count(), reusable, "1: the free list");
        assert_eq!(self.used_slots().count(), self.len(), "1: the length");
        assert!(self.used_slots().all(|slot| self.find(self.id(slot)) == Some(slot)), "1: the ids");

        let runs = self.in_start_order().into_iter().filter_map(|slot| self.run_of(slot));
        let serials: Vec<_> = runs.map(|run| self.start_of(run.slot).serial()).chain([self.next_serial]).collect();
        assert!(serials.is_sorted_by(|a, b| a < b), "2: the serial numbers are {serials:?}");

        for (slot, entry) in (0..).zip(self.entries.iter()) {
            self.check_flags(slot, entry);
            self.check_place(slot, entry);
        }
        assert_eq!(self.stopping as usize, count(&|entry| entry.has(Flags::STOP)), "3: the stops");
        let mixed = || self.used_slots().filter(|&slot| self.entries[slot].is_mixed());
        assert_eq!(self.mixed.len(), mixed().count(), "3: the mixed records");
        assert_eq!(self.mixed.check(), mixed().map(|slot| self.mixed.filed(slot)).sum(), "6: the mixed alarms");
        assert_eq!(self.check_bags(), count(&|entry| matches!(entry.place(), Place::Bag(_))), "6: the bags");
        self.check_subscriptions();
        self.check_groups();

        if self.progress.pass != Pass::Update {
            assert_eq!(self.check_queue(), count(&|entry| entry.place() == Place::UpdateQueue), "7: the queue");
        }
        if self.progress.pass == Pass::Unknown {
            let waiting = self.due.len() + self.progress.removed.len() + self.progress.rejoining.len();
            assert_eq!(waiting + count(&|entry| matches!(entry.place(), Place::PassQueue | Place::Rejoining)), 0, "10");
        }
    }

    fn check_flags(&self, slot: u32, entry: &Entry) {
        let of_a_run = Flags::OWN_PAUSE.union(Flags::LISTENING).union(Flags::EXECUTING);
        assert!(entry.life() == Life::Live || !(entry.has(of_a_run) || entry.is_mixed()), "3: slot {slot} has no run");
        let while_executing = Flags::STOP.union(Flags::RESTART).union(Flags::SKIPPED_BRANCHES);
        assert!(self.is_executing(slot) || !entry.has(while_executing), "3: slot {slot} is not executing");
        if self.group_of(slot).is_some() {
            assert_eq!(entry.has(Flags::GROUP_PAUSE), self.is_in_frozen_group(slot), "9: slot {slot}");
            let needs_own_clock = entry.life() == Life::Live && self.clock_of(slot).is_some();
            assert!(entry.has_own_clock() || !needs_own_clock, "9: slot {slot} is on the wrong clock");
        }
        assert!(entry.life() != Life::Free || self.mail.len(slot) == 0, "11: slot {slot}");
    }

    fn check_groups(&self) {
        for (group, record) in (0..).zip(self.groups.records.iter()).filter(|(_, record)| record.exists) {
            assert_eq!(record.is_frozen, self.groups.should_freeze(group), "9: group {group}");
            assert_eq!(
                self.groups.clock(group).map_or(1.0, |clock| clock.rate),
                self.rate_of(group),
                "9: group {group}"
            );
        }
    }

    fn check_place(&self, slot: u32, entry: &Entry) {
        let (place, waiting) = (entry.place(), entry.waiting());
        let is_right = match entry.life() {
            Life::Free => matches!(place, Place::FreeList(_)) == (entry.generation() < LIMIT),
            Life::Idle | Life::Ended(_) => place == Place::Nowhere,
            Life::Live if self.turn.slot() == Some(slot) => matches!(place, Place::UpdateQueue | Place::PassQueue),
            Life::Live if entry.has(Flags::EXECUTING) => place == Place::Nowhere,
            Life::Live if entry.has(Flags::PAUSED) => {
                place == Place::Nowhere
                    && waiting != Waiting::NextUpdate
                    && !(entry.is_mixed() && self.mixed.filed(slot) > 0)
            }
            Life::Live => match (place, waiting) {
                (Place::FreeList(_), _) | (Place::Bag(_), Waiting::Mixed) => false,
                (Place::Nowhere, Waiting::Mixed) => self.mixed.filed(slot) == self.mixed.alarms(slot).iter().count(),
                (Place::Nowhere, _) => waiting == Waiting::For(Alarm::Never),
                (Place::Rejoining, _) => self.progress.rejoining.iter().any(|rejoining| rejoining.0.1 == slot),
                (Place::Bag(_) | Place::UpdateQueue | Place::PassQueue, _) => true,
            },
        };
        assert!(is_right, "3 to 5: slot {slot} is {:?}, waits for {waiting:?} and is in {place:?}", entry.status());
    }

    /// Returns how many entries the bags hold.
    fn check_bags(&self) -> usize {
        self.sleepers.check(|slot, position| {
            let entry = &self.entries[slot];
            assert_eq!(entry.place(), Place::Bag(position), "6: slot {slot}");
            match entry.waiting() {
                // A wheel keeps a frame that has become the next one.
                Waiting::For(alarm @ Alarm::Frame(_)) if self.sleepers.is_in_a_wheel(position) => alarm,
                Waiting::For(alarm) if !self.rings_next_update(alarm) => alarm,
                _ => Alarm::Always,
            }
        })
    }

    /// Returns how many entries the update queue holds.
    fn check_queue(&self) -> usize {
        let turns = &self.queue.turns;
        assert!(turns.is_sorted_by(|a, b| self.order.key(a.start()) < self.order.key(b.start())), "7: the order");
        let live = || turns.iter().filter(|turn| !turn.is_tombstone());
        assert_eq!(live().count() + self.queue.tombstones, turns.len(), "7: the tombstones");
        for turn in live() {
            let (slot, entry) = (turn.slot(), &self.entries[turn.slot()]);
            let expected = (Place::UpdateQueue, turn.start(), turn.address().cell());
            assert!(self.has_stale_turns || turn.address() == entry.address(), "7: the clock of slot {slot}");
            assert_eq!((entry.place(), entry.start(), entry.cell()), expected, "7: slot {slot}");
            let is_plain = entry.waiting() == Waiting::NextUpdate && !entry.has(Flags::LISTENING);
            assert!(turn.owner().needs_check() || is_plain, "8: slot {slot}");
        }
        live().count()
    }

    fn check_subscriptions(&self) {
        self.check_chains(&self.signals.joins);
        self.check_chains(&self.signals.listeners);
        self.check_chains(&self.mail.receivers);
    }

    fn check_chains(&self, subscriptions: &Subscriptions<impl Copy>) {
        let owners = (0..subscriptions.lists.len()).map(|ticket| subscriptions.lists[ticket].owner);
        let mut count = 0;
        for owner in owners.filter(|&owner| owner != NONE) {
            assert!(self.entries[owner].has(Flags::LISTENING), "3: slot {owner} has a subscription");
            assert!(self.waking.is_some(), "5: nothing would wake slot {owner}");
            count += 1;
        }
        let chained = self.used_slots().map(|slot| subscriptions.tickets(slot).count());
        assert_eq!(chained.sum::<usize>(), count, "3: each subscription is on its owner's chain");
    }
}
