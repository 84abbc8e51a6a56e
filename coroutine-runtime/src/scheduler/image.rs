//! A scheduler as plain data, which is all that `save` knows of its bookkeeping.
//!
//! An image holds what a script could observe, and none of the queues or wheels that the scheduler derives from that.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::iter::successors;

use super::book::{Answer, Book, Entry, Flags, NONE, Origin, State, U24, UNRANKED};
use super::event::Channels;
use super::id::{Key, LIMIT};
use super::pool::Pools;
use super::{CoroutineId, Error, Group, Order, Outcome, Scheduler};
use crate::protocol::WorldKind;
use crate::time::{Alarm, Clock, Wakeup};

/// The numbers of starts stay below this.
pub(crate) const MAX_STARTS: u64 = Origin::SERIALS;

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
    /// Each group, and whether it is paused.
    pub(crate) groups: Vec<(Group, bool)>,
    /// As `next_ids`, for groups.
    pub(crate) next_groups: Vec<Key>,
}

/// One coroutine, apart from its call and its state.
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
}

/// Where a coroutine's call and state lie.
pub(crate) struct Location {
    pub(crate) pool: u16,
    /// Present if it is registered.
    pub(crate) call: Option<u32>,
    /// Present if it has a run.
    pub(crate) cell: Option<u32>,
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    pub(crate) fn pools(&self) -> &Pools<W, K> {
        &self.core.pools
    }

    pub(crate) fn channels(&self) -> &Channels {
        &self.core.shared.channels
    }

    pub(crate) fn tag(&self) -> u16 {
        self.book().tag
    }

    pub(crate) fn requires_clone(&self) -> bool {
        self.core.require_clone
    }

    pub(crate) fn has_pending_cleanups(&self) -> bool {
        !self.book().pending_cleanups.is_empty()
    }

    /// The name that the inspector gives a coroutine.
    pub(crate) fn name_of(&self, id: CoroutineId) -> &'static str {
        self.report(id.0.slot()).name
    }

    pub(crate) fn export_header(&self) -> Header {
        let book = self.book();
        let (groups, records) = (&book.groups, || (0..).zip(&book.groups.records));
        let key = |group| groups.key(book.tag, group);
        let existing = records().filter(|(_, record)| record.exists);
        let retired = records().filter(|(_, record)| record.generation == LIMIT).map(|(group, _)| group);
        Header {
            tag: book.tag,
            order: book.order,
            clock: book.clock,
            updated_frame: book.updated_frame,
            next_start: book.next_serial,
            emitted: book.events_emitted,
            next_ids: unused_slots(&book).map(|slot| book.id(slot).0).collect(),
            groups: existing.map(|(group, record)| (Group(key(group)), record.paused)).collect(),
            next_groups: groups.free.iter().rev().copied().chain(retired).map(key).collect(),
        }
    }

    /// The pools in the order in which [`Order::ByType`] runs them. Empty under any other order.
    pub(crate) fn export_pool_order(&self) -> Vec<u16> {
        let book = self.book();
        let rank = |pool: &u16| book.ranks[usize::from(*pool)];
        let mut pools: Vec<u16> = (0..book.ranks.len() as u16).collect();
        pools.retain(|pool| rank(pool) != UNRANKED && book.order == Order::ByType);
        pools.sort_unstable_by_key(rank);
        pools
    }

    /// Every coroutine, in start order. Holds no borrow between items, so the user's code may run meanwhile.
    pub(crate) fn export_coroutines(&self) -> impl Iterator<Item = (CoroutineImage, Location)> {
        let slots = self.book().in_start_order();
        slots.into_iter().map(|slot| {
            let book = self.book();
            let (id, entry) = (book.id(slot), book.entries[slot]);
            let image = CoroutineImage {
                id,
                start: entry.origin.serial(),
                group: self.group_of(id),
                ended: entry.outcome(),
                paused: entry.flags.any(Flags::OWN_PAUSE),
                wait: entry.is_live().then(|| book.wakeup(slot).to_vec()),
            };
            let call = entry.flags.any(Flags::REGISTERED).then(|| book.calls[slot as usize]);
            (image, Location { pool: entry.origin.pool(), call, cell: entry.is_live().then(|| entry.cell.get()) })
        })
    }

    /// The ticket of each wait on an id whose target has ended, and how it ended.
    pub(crate) fn export_join_outcomes(&self) -> BTreeMap<u32, Outcome> {
        let joins = &self.book().joins.lists;
        let outcome = |ticket| match joins[ticket].news {
            Answer::Early(outcome) | Answer::Ready(outcome) => Some((ticket, outcome)),
            Answer::Unknown => None,
        };
        (0..joins.len()).filter_map(outcome).collect()
    }

    /// Replaces the whole scheduler by `header` and the `count` coroutines that `fill` adds.
    ///
    /// The caller has checked that the ids of those and of the header name each slot once.
    pub(crate) fn import(&self, header: &Header, count: usize, fill: impl FnOnce(&mut Importer)) -> Result<(), Error> {
        self.replace_contents(|| {
            let mut importer = Importer::new(header, count);
            fill(&mut importer);
            *self.book_mut() = importer.0;
        })
    }
}

/// The free list, and then the slots that are retired.
fn unused_slots(book: &Book) -> impl Iterator<Item = u32> {
    let link = |slot| (slot != NONE).then_some(slot);
    let free = successors(link(book.first_free), move |&slot| link(book.entries[slot].at as u32));
    free.chain((0..book.entries.len()).filter(|&slot| book.entries[slot].generation.get() == LIMIT))
}

/// Builds a scheduler's bookkeeping from an image.
pub(crate) struct Importer(Book);

impl Importer {
    fn new(header: &Header, count: usize) -> Self {
        let mut book = Book::new(header.tag, header.order, header.clock);
        (book.updated_frame, book.next_serial, book.events_emitted) =
            (header.updated_frame, header.next_start, header.emitted);
        book.open_slots(count, &header.next_ids);

        let groups = &mut book.groups;
        groups.records.resize(header.groups.len() + header.next_groups.len(), Default::default());
        for &(Group(key), paused) in &header.groups {
            let record = &mut groups.records[key.slot() as usize];
            (record.generation, record.exists, record.paused) = (key.generation(), true, paused);
        }
        for key in header.next_groups.iter().rev() {
            groups.records[key.slot() as usize].generation = key.generation();
            groups.free.extend((key.generation() < LIMIT).then_some(key.slot()));
        }
        Self(book)
    }

    /// Puts `pool` next in the order of [`Order::ByType`].
    pub(crate) fn add_pool(&mut self, pool: u16) {
        self.0.ensure_ranked(pool);
    }

    pub(crate) fn add_coroutine(&mut self, image: &CoroutineImage, location: &Location) {
        let (book, CoroutineId(key)) = (&mut self.0, image.id);
        let mut entry = Entry { origin: Origin::new(location.pool, image.start), ..Entry::vacant(key.generation()) };
        entry.state = image.ended.map_or(State::Idle, State::after);
        entry.flags.set(Flags::OWN_PAUSE, image.paused);
        if let Some(Group(group)) = image.group {
            entry.flags.set(Flags::GROUP_PAUSE, book.groups.records[group.slot() as usize].paused);
            book.groups.enrol(group.slot(), key.slot());
        }
        book.entries[key.slot()] = entry;
        if let Some(alarms) = &image.wait {
            let wakeup = match **alarms {
                [] => Wakeup::One(Alarm::Never),
                [alarm] => Wakeup::One(alarm),
                _ => Wakeup::Any(alarms.iter().copied().collect()),
            };
            book.set_wakeup(key.slot(), wakeup);
        }
        if let Some(call) = location.call {
            book.register(key.slot(), call);
        }
        if let Some(cell) = location.cell {
            book.resume_loaded(key.slot(), U24::new(cell));
        }
    }

    /// Has `waiter` wait for `target`, or gives it the `outcome` that it had been told. Tickets count up from zero.
    pub(crate) fn add_join(&mut self, waiter: CoroutineId, target: CoroutineId, outcome: Option<Outcome>) {
        self.0.rejoin(waiter.0.slot(), target.0.slot(), outcome);
    }

    pub(crate) fn add_listener(&mut self, listener: CoroutineId, channel: u32) {
        self.0.listen(listener.0.slot(), channel);
    }

    /// Ends a run that was added with no cell, and tells those who wait for it.
    pub(crate) fn stop(&mut self, id: CoroutineId) {
        self.0.end_run(id.0.slot(), Outcome::Stopped);
    }

    /// Notes that some channel holds events for the next update pass.
    pub(crate) fn set_events_pending(&mut self) {
        self.0.events_pending = true;
    }
}
