//! The table as plain data, which is all that `save` knows of it.
//!
//! An image holds what a script could observe, and none of the queues or wheels that the table derives from that.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::any::TypeId;

use super::Table;
use super::entry::{Entry, Flags, Life};
use super::groups::GroupRecord;
use super::order::Start;
use super::signals::{ANSWERED, Answer, Join};
use crate::scheduler::id::{Key, LIMIT};
use crate::scheduler::{CoroutineId, Group, Order, Outcome};
use crate::time::{Alarm, Clock, GroupClock, Shift, Wakeup};

/// The numbers of starts stay below this.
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
    /// The next id of every slot that is not in use, in the order that they will be handed out.
    pub(crate) next_ids: Vec<Key>,
    /// A parent comes before its children, and those are in the order that they were made.
    pub(crate) groups: Vec<GroupImage>,
    /// As `next_ids`, for groups.
    pub(crate) next_groups: Vec<Key>,
}

pub(crate) struct GroupImage {
    pub(crate) id: Group,
    pub(crate) parent: Option<Group>,
    /// Its own pause, holds and scale, and not those of the groups around it.
    pub(crate) paused: bool,
    pub(crate) holds: u32,
    pub(crate) scale: f32,
    /// An import works out its rate from the scales.
    pub(crate) clock: Option<GroupClock>,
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
        let records = || (0..).zip(&self.groups.records);
        let outermost = records().filter(|&(group, record)| record.exists && self.parent_of(group).is_none());
        let existing = outermost.flat_map(|(group, _)| self.groups.within(group));
        let retired_groups = records().filter(|(_, record)| record.generation == LIMIT).map(|(group, _)| group);
        let free_groups = self.groups.free.iter().rev().copied();
        let retired = (0..).zip(&self.entries).filter(|(_, entry)| entry.generation() == LIMIT).map(|(slot, _)| slot);
        Header {
            tag: self.tag,
            order: self.order.order(),
            clock: self.clock,
            updated_frame: self.updated_frame,
            next_start: self.next_serial,
            emitted: self.signals.emitted,
            next_ids: self.free_slots().chain(retired).map(|slot| self.id(slot).0).collect(),
            groups: existing.map(|group| self.export_group(group)).collect(),
            next_groups: free_groups.chain(retired_groups).map(|group| self.group_id(group).0).collect(),
        }
    }

    fn export_group(&self, group: u32) -> GroupImage {
        let GroupRecord { paused, holds, scale, .. } = self.groups.records[group as usize];
        let (id, parent, clock) = (self.group_id(group), self.parent_of(group), self.groups.clock(group));
        GroupImage { id, parent, paused, holds, scale, clock }
    }

    fn import_group(&mut self, image: &GroupImage) {
        let (&GroupImage { id: Group(key), paused, holds, scale, .. }, group) = (image, image.id.0.slot());
        self.groups.records[group as usize] =
            GroupRecord { exists: true, paused, holds, scale, ..GroupRecord::vacant(key.generation()) };
        image.parent.inspect(|Group(parent)| self.groups.nesting.enrol(parent.slot(), group));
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
        let (entry, run) = (&self.entries[slot as usize], self.run_of(slot));
        let image = CoroutineImage {
            id: self.id(slot),
            start: entry.start().serial(),
            group: self.group_of(slot),
            ended: if let Life::Ended(outcome) = entry.life() { Some(outcome) } else { None },
            paused: entry.has(Flags::OWN_PAUSE),
            wait: run.map(|_| self.wakeup(slot).to_vec()),
            lead: run.map(|_| self.lead_of(slot)).filter(|lead| *lead != Shift::default()),
        };
        (image, Location { pool: entry.start().pool(), call: self.call_of(slot), cell: run.map(|run| run.cell) })
    }

    /// The ticket of each wait on an id whose target has ended, and how it ended.
    pub(crate) fn export_join_outcomes(&self) -> BTreeMap<u32, Outcome> {
        let joins = &self.signals.joins.lists;
        let outcome = |ticket| match joins[ticket].payload.answer {
            Answer::Early(outcome) | Answer::Ready(outcome) => Some((ticket, outcome)),
            Answer::Unknown => None,
        };
        (0..joins.len()).filter_map(outcome).collect()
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
        table.entries.resize(count + header.next_ids.len(), Entry::vacant(0));
        for key in header.next_ids.iter().rev() {
            table.entries[key.slot() as usize] = Entry::vacant(key.generation());
            table.entries[key.slot() as usize].recycle(key.slot(), &mut table.first_free);
        }

        table.groups.records.resize(header.groups.len() + header.next_groups.len(), GroupRecord::vacant(0));
        header.groups.iter().for_each(|group| table.import_group(group));
        let groups = &mut table.groups;
        for key in header.next_groups.iter().rev() {
            groups.records[key.slot() as usize].generation = key.generation();
            groups.free.extend((key.generation() < LIMIT).then_some(key.slot()));
        }
        Self(table)
    }

    /// Puts `pool` next in the order of [`Order::ByType`].
    pub(crate) fn add_pool(&mut self, pool: u16) {
        self.0.order.rank(pool);
    }

    pub(crate) fn add_coroutine(&mut self, image: &CoroutineImage, location: &Location) {
        let (table, slot, start) = (&mut self.0, image.id.0.slot(), Start::new(location.pool, image.start));
        let mut entry = Entry::vacant(image.id.0.generation());
        entry.occupy(start);
        if image.wait.is_some() {
            entry.begin_run(start, location.cell.unwrap_or(0), Flags::EMPTY);
        } else if let Some(outcome) = image.ended {
            entry.end_run(outcome);
        }
        entry.set(Flags::OWN_PAUSE, image.paused);
        table.entries[slot as usize] = entry;
        if let Some(Group(group)) = image.group {
            table.enrol(slot, group.slot());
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
            if !table.entries[slot as usize].has(Flags::PAUSED) {
                table.file(slot);
            }
        }
    }

    /// Has `waiter` wait for `target`, or gives it the `outcome` that it had been told. Tickets count up from zero.
    pub(crate) fn add_join(&mut self, waiter: CoroutineId, target: CoroutineId, outcome: Option<Outcome>) {
        let (list, answer) = match outcome {
            Some(outcome) => (ANSWERED, Answer::Early(outcome)),
            None => (target.0.slot() + 1, Answer::Unknown),
        };
        self.0.join(waiter.0.slot(), list, Join { answer, path: 0 });
    }

    pub(crate) fn add_listener(&mut self, listener: CoroutineId, event: TypeId) {
        self.0.listen(listener.0.slot(), event);
    }

    pub(crate) fn add_receiver(&mut self, receiver: CoroutineId, kind: TypeId) {
        self.0.await_mail(receiver.0.slot(), kind, false);
    }

    /// Counts a value in a mailbox, once the waits for it have been added. Returns how many slots there are.
    pub(crate) fn add_mail(&mut self, id: CoroutineId, kind: TypeId) -> usize {
        self.0.note_sent(id.0.slot(), kind);
        self.0.slots()
    }

    /// Ends a run that was added with no cell, and tells those who wait for it.
    pub(crate) fn stop(&mut self, id: CoroutineId) {
        self.0.end_run(id.0.slot(), Outcome::Stopped);
    }

    /// Notes that some channel holds events for the next update pass.
    pub(crate) fn set_events_pending(&mut self) {
        self.0.signals.has_events = true;
    }

    pub(crate) fn finish(self) -> Table {
        self.0
    }
}
