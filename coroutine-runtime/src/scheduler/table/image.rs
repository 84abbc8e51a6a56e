//! The table as plain data, from which a load or a shrink builds a new one.
//!
//! An image holds what a script could observe, and none of the queues or wheels that the table derives from that.

use alloc::vec::Vec;

use super::entry::{Entry, Flags, Life};
use super::groups::GroupRecord;
use super::keys::{Keys, KeysImage};
use super::order::Start;
use super::signals::{ANSWERED, Answer, Join};
use super::{EndedRun, NONE, Table};
use crate::scheduler::claim::Epoch;
use crate::scheduler::hook::Resumption;
use crate::scheduler::id::LIMIT;
use crate::scheduler::{CoroutineId, Group, Order, Outcome};
use crate::time::{Alarm, Clock, GroupClock, Shift, Wakeup};

/// The numbers of starts stay below this.
#[cfg(feature = "serde")]
pub(crate) const MAX_STARTS: u64 = Start::SERIALS;

/// All of a scheduler but its coroutines and events.
pub(crate) struct Header {
    pub(crate) tag: u16,
    pub(crate) order: Order,
    pub(crate) clock: Clock,
    /// The latest frame whose update pass has begun.
    pub(crate) updated_frame: i64,
    /// The number that the next run to start will have.
    pub(crate) next_start: u64,
    /// How many events have been emitted, which numbers the next.
    pub(crate) emitted: u64,
    pub(crate) ids: KeysImage,
    /// A parent comes before its children, and those are in the order that they were made.
    pub(crate) groups: Vec<GroupImage>,
    pub(crate) group_ids: KeysImage,
}

pub(crate) struct GroupImage {
    pub(crate) id: Group,
    pub(crate) parent: Option<Group>,
    /// Only an outermost group names it.
    pub(crate) owner: Option<u64>,
    /// Its own pause, holds and scale, and not those of the groups around it.
    pub(crate) paused: bool,
    pub(crate) holds: u32,
    pub(crate) scale: f32,
    /// An import works out its rate from the scales.
    pub(crate) clock: Option<GroupClock>,
    pub(crate) birth: Epoch,
    #[cfg(feature = "fsm")]
    pub(crate) result: Option<crate::scheduler::Transition>,
}

/// One coroutine, apart from its call, its state and its mail.
pub(crate) struct CoroutineImage {
    pub(crate) id: CoroutineId,
    /// Its place in start order.
    pub(crate) start: u64,
    pub(crate) group: Option<Group>,
    pub(crate) ended: Option<Outcome>,
    /// Its own pause, not its group's.
    pub(crate) paused: bool,
    /// Present if it has a run.
    pub(crate) wait: Option<Vec<Alarm>>,
    /// Present if its run has been fast-forwarded.
    pub(crate) lead: Option<Shift>,
    /// Present if it has been claimed.
    pub(crate) birth: Option<Epoch>,
    /// What the hook around resumes last returned for it.
    pub(crate) stamp: Option<u64>,
}

/// Where a coroutine's call and state lie.
pub(crate) struct Location {
    pub(crate) pool: u16,
    /// Present if it is registered.
    pub(crate) call: Option<u32>,
    /// Present if it has a run.
    pub(crate) cell: Option<u32>,
}

impl Table {
    pub(crate) fn export_header(&self) -> Header {
        let outermost = self.all_groups().filter(|&group| self.parent_of(group).is_none());
        let existing = outermost.flat_map(|group| self.groups.within(group));
        let generations = Vec::from_iter(self.entries.iter().map(Entry::generation));
        let group_generations = Vec::from_iter(self.groups.records.iter().map(|record| record.generation));
        Header {
            tag: self.tag,
            order: self.order.order(),
            clock: self.clock,
            updated_frame: self.updated_frame,
            next_start: self.next_serial,
            emitted: self.signals.emitted,
            ids: self.keys.export(self.tag, &generations, self.free_slots()),
            groups: existing.map(|group| self.export_group(group)).collect(),
            group_ids: self.groups.keys.export(self.tag, &group_generations, self.groups.free.iter().rev().copied()),
        }
    }

    fn export_group(&self, group: u32) -> GroupImage {
        let GroupRecord { paused, holds, scale, birth, .. } = self.groups.records[group];
        GroupImage {
            id: self.group_id(group),
            parent: self.parent_of(group),
            owner: self.owner(group).filter(|_| self.parent_of(group).is_none()),
            paused,
            holds,
            scale,
            clock: self.groups.clock(group),
            birth,
            #[cfg(feature = "fsm")]
            result: self.result(group),
        }
    }

    fn import_group(&mut self, image: &GroupImage) {
        let (&GroupImage { paused, holds, scale, birth, .. }, home) = (image, self.groups.keys.home(image.id.0));
        let group = home.slot();
        self.groups.records[group] =
            GroupRecord { exists: true, paused, holds, scale, birth, ..GroupRecord::vacant(home.generation()) };
        let parent = image.parent.and_then(|parent| self.find_group(parent));
        parent.inspect(|&parent| self.groups.nesting.enrol(parent, group));
        self.set_owner(group, parent.map_or(image.owner, |parent| self.owner(parent)));
        #[cfg(feature = "fsm")]
        self.replace_result(group, image.result);
        self.refreeze(group);
        let rate = self.rate_of(group);
        let clock = image.clock.or((rate != 1.0).then(|| GroupClock::new(&self.clock.time)));
        self.groups.set_clock(group, clock.map(|clock| GroupClock { rate, ..clock }));
    }

    /// The pools in the order in which [`Order::ByType`] runs them. Empty under any other order.
    pub(crate) fn export_pool_order(&self) -> Vec<u16> {
        self.order.ranked_pools()
    }

    pub(crate) fn export_coroutine(&self, slot: u32) -> (CoroutineImage, Location) {
        let (entry, run) = (&self.entries[slot], self.run_of(slot));
        let image = CoroutineImage {
            id: self.id(slot),
            start: entry.start().serial(),
            group: self.group_of(slot),
            ended: if let Life::Ended(outcome) = entry.life() { Some(outcome) } else { None },
            paused: entry.has(Flags::OWN_PAUSE),
            wait: run.map(|_| self.wakeup(slot).to_vec()),
            lead: run.map(|_| self.lead_of(slot)).filter(|lead| *lead != Shift::default()),
            birth: self.birth_in(slot),
            stamp: self.last_resumption(slot).and_then(|last| last.stamp),
        };
        (image, Location { pool: entry.start().pool(), call: self.call_of(slot), cell: run.map(|run| run.cell) })
    }

    /// The ticket of each wait on an id whose target has ended, and how it ended.
    #[cfg(feature = "serde")]
    pub(crate) fn export_join_outcomes(&self) -> alloc::collections::BTreeMap<u32, Outcome> {
        let joins = &self.signals.joins.lists;
        (0..joins.len()).filter_map(|ticket| Some((ticket, joins[ticket].payload.answer.outcome()?))).collect()
    }
}

/// Builds a table from an image. The caller has checked that its ids and those of the header name each slot once.
pub(crate) struct Importer(Table);

impl Importer {
    /// Begins a table that will have `count` coroutines.
    pub(crate) fn new(header: &Header, count: usize) -> Self {
        let mut table = Table::new(header.tag, header.order, header.clock);
        (table.updated_frame, table.next_serial) = (header.updated_frame, header.next_start);
        (table.signals.emitted, table.len) = (header.emitted, count as u32);
        (table.keys, table.groups.keys) = (Keys::new(&header.ids), Keys::new(&header.group_ids));
        table.entries.resize(count + header.ids.next.len(), Entry::vacant(0));
        for key in header.ids.next.iter().rev() {
            table.entries[key.slot()] = Entry::vacant(key.generation());
            table.entries[key.slot()].recycle(key.slot(), &mut table.first_free);
        }

        table.groups.records.resize(header.groups.len() + header.group_ids.next.len(), GroupRecord::vacant(0));
        header.groups.iter().for_each(|group| table.import_group(group));
        let groups = &mut table.groups;
        for key in header.group_ids.next.iter().rev() {
            groups.records[key.slot()].generation = key.generation();
            groups.free.extend((key.generation() < LIMIT).then_some(key.slot()));
        }
        Self(table)
    }

    /// Puts `pool` next in the order of [`Order::ByType`].
    pub(crate) fn add_pool(&mut self, pool: u16) {
        self.0.order.rank(pool);
    }

    pub(crate) fn add_coroutine(&mut self, image: &CoroutineImage, location: &Location) {
        let (home, start) = (self.0.keys.home(image.id.0), Start::new(location.pool, image.start));
        let (table, slot) = (&mut self.0, home.slot());
        let mut entry = Entry::vacant(home.generation());
        entry.occupy(start);
        if image.wait.is_some() {
            entry.begin_run(start, location.cell.unwrap_or(0), Flags::EMPTY);
        } else if let Some(outcome) = image.ended {
            entry.end_run(outcome);
        }
        entry.set(Flags::OWN_PAUSE, image.paused);
        table.entries[slot] = entry;
        image.birth.inspect(|&birth| table.set_birth(image.id.into(), birth));
        image.stamp.inspect(|&stamp| table.set_resumption(slot, Resumption { owner: None, stamp: Some(stamp) }));
        if let Some(group) = image.group.and_then(|group| table.find_group(group)) {
            table.enrol(slot, group);
        }
        if let Some(call) = location.call {
            table.register(slot, call);
        }
        if let Some(alarms) = &image.wait {
            let wakeup = match **alarms {
                [] => Wakeup::One(Alarm::Never),
                [alarm] => Wakeup::One(alarm),
                _ => Wakeup::Any(alarms.iter().copied().collect()),
            };
            image.lead.inspect(|lead| table.add_lead(slot, lead));
            table.set_wakeup(slot, wakeup);
        }
        if location.cell.is_some() {
            table.order.rank(location.pool);
            if !table.entries[slot].has(Flags::PAUSED) {
                table.file(slot);
            }
        }
    }

    /// The slot of a coroutine of the image, whether or not it has been added.
    pub(crate) fn slot_of(&self, id: CoroutineId) -> u32 {
        self.0.keys.home(id.0).slot()
    }

    pub(crate) fn slots(&self) -> usize {
        self.0.slots()
    }

    /// Has `waiter` wait for `target`, or gives it the `outcome` that it had been told. Tickets count up from zero.
    pub(crate) fn add_join(&mut self, waiter: CoroutineId, target: CoroutineId, outcome: Option<Outcome>) -> u32 {
        let (list, answer) = match outcome {
            Some(outcome) => (ANSWERED, Answer::Early(outcome)),
            None => (self.slot_of(target) + 1, Answer::Unknown),
        };
        self.0.join(self.slot_of(waiter), list, Join { answer, path: 0 })
    }

    /// Copies the subscriptions and the counts of mail from the table that the image was made of. Returns the new
    /// ticket of each wait on an id, by its old one.
    pub(crate) fn copy_signals(&mut self, old: &Table) -> Vec<u32> {
        let joins = &old.signals.joins;
        let mut tickets = alloc::vec![NONE; joins.lists.len() as usize];
        for old_slot in old.used_slots() {
            let (id, slot) = (old.id(old_slot), self.slot_of(old.id(old_slot)));
            for ticket in joins.lists.iter(old_slot + 1) {
                tickets[ticket as usize] = self.add_join(old.id(joins.lists[ticket].owner), id, None);
            }
            for ticket in joins.tickets(old_slot) {
                if let Some(outcome) = joins.lists[ticket].payload.answer.outcome() {
                    tickets[ticket as usize] = self.add_join(id, CoroutineId::NONE, Some(outcome));
                }
            }
            old.signals.listeners.payloads(old_slot).for_each(|(event, _)| _ = self.0.listen(slot, event));
            self.0.copy_mail(slot, old, old_slot);
        }
        self.0.signals.has_events = old.signals.has_events;
        tickets
    }

    /// The same for the pending cleanups. `move_run` is given a pool and a cell, and returns the new cell.
    pub(crate) fn copy_cleanups(&mut self, old: &Table, move_run: impl Fn(u16, u32) -> u32) {
        for &(ended, depth) in old.cleanups.iter().flatten() {
            self.0.queue_cleanup(EndedRun { cell: move_run(ended.start.pool(), ended.cell), ..ended }, depth);
        }
    }

    pub(crate) fn finish(self) -> Table {
        self.0
    }
}

// What only a load adds.
#[cfg(feature = "serde")]
impl Importer {
    pub(crate) fn add_listener(&mut self, listener: CoroutineId, event: crate::protocol::EventKind) {
        self.0.listen(self.slot_of(listener), event);
    }

    pub(crate) fn add_receiver(&mut self, receiver: CoroutineId, kind: core::any::TypeId) {
        self.0.await_mail(self.slot_of(receiver), kind, false);
    }

    /// Counts a value in a mailbox, once the waits for it have been added.
    pub(crate) fn add_mail(&mut self, id: CoroutineId, kind: core::any::TypeId) {
        self.0.note_sent(self.slot_of(id), kind);
    }

    /// Ends a run that was added with no cell, and tells those who wait for it.
    pub(crate) fn stop(&mut self, id: CoroutineId) {
        self.0.end_run(self.slot_of(id), Outcome::Stopped);
    }

    /// Notes that some channel holds events for the next update pass.
    pub(crate) fn set_events_pending(&mut self) {
        self.0.signals.has_events = true;
    }
}
