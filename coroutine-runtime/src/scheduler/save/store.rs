//! From a scheduler to a save.

use alloc::vec::Vec;
use core::iter::successors;
use core::mem;

use super::{Ledger, Outgoing, Registry, SavedGroup};
use crate::save::{Error, ErrorKind, Save, Value, Writer};
use crate::scheduler::book::{Answer, Book, Flags, NONE, UNRANKED};
use crate::scheduler::id::LIMIT;
use crate::scheduler::{Group, Order, Scheduler};

pub(super) fn busy() -> Error {
    Error::new(ErrorKind::Busy, "it cannot save or load from inside a coroutine; set a flag, and do it after the tick")
}

impl<W> Scheduler<W> {
    /// Saves every coroutine, with the clocks, waits, pauses, groups, pending events and the state of the ids.
    ///
    /// The world is the game's to save. See the [`save`](crate::save) module for an example.
    ///
    /// # Errors
    ///
    /// If a coroutine is not in `registry`, if a kept value fails to serialize, if this is called from inside a
    /// coroutine, or if a stopped one is still owed its `finally` cleanup: [`run_cleanups`](Self::run_cleanups) first.
    pub fn save(&self, registry: &Registry<W>) -> Result<Save, Error> {
        if self.is_busy() {
            return Err(busy());
        }
        if !self.book().owed.is_empty() {
            return Err(Error::new(
                ErrorKind::Busy,
                "a stopped coroutine is owed its cleanup; call `run_cleanups` first",
            ));
        }
        self.enter(|| {
            Save::write(|root| {
                root.save.signals = self.outgoing();
                root.field("scheduler", &self.ledger(registry))?;
                let slots = self.book().in_start_order();
                let coroutines = slots.into_iter().map(|slot| self.save_slot(slot, registry, Writer::new(root.save)));
                let coroutines = coroutines.collect::<Result<_, _>>()?;
                root.put("coroutines", Value::List(coroutines));
                let events = mem::take(&mut root.save.signals.events);
                root.put("events", Value::List(events.into_iter().map(|(_, events)| events).collect()));
                Ok(())
            })
        })
    }

    fn outgoing(&self) -> Outgoing {
        let joins = &self.book().joins.lists;
        let outcomes = (0..joins.len()).filter_map(|ticket| match joins[ticket].news {
            Answer::Early(outcome) | Answer::Ready(outcome) => Some((ticket, outcome)),
            Answer::Unknown => None,
        });
        let channels = self.core.shared.channels.list.borrow().clone();
        Outgoing { outcomes: outcomes.collect(), channels, events: Vec::new() }
    }

    fn ledger(&self, registry: &Registry<W>) -> Ledger {
        let book = self.book();
        let (tag, groups) = (book.tag, &book.groups);

        let mut types: Vec<_> = book.ranks.iter().zip(self.core.pools.iter()).collect();
        types.retain(|&(&rank, _)| rank != UNRANKED && book.order == Order::ByType);
        types.sort_unstable_by_key(|&(rank, _)| rank);

        let group_records = || (0..).zip(&groups.records);
        let retired_groups = group_records().filter(|(_, record)| record.generation == LIMIT).map(|(group, _)| group);
        Ledger {
            tag,
            order: book.order,
            clock: book.clock,
            updated_frame: book.updated_frame,
            next_start: book.next_serial,
            emitted: book.events_emitted,
            types: types.into_iter().filter_map(|(_, pool)| registry.name_of(pool)).map(Into::into).collect(),
            next_ids: unused_slots(&book).map(|slot| book.id(slot).0).collect(),
            groups: group_records()
                .filter(|(_, record)| record.exists)
                .map(|(group, record)| SavedGroup { id: Group(groups.key(tag, group)), paused: record.paused })
                .collect(),
            next_groups: groups
                .free
                .iter()
                .rev()
                .copied()
                .chain(retired_groups)
                .map(|at| groups.key(tag, at))
                .collect(),
        }
    }

    fn save_slot(&self, slot: u32, registry: &Registry<W>, mut record: Writer<'_>) -> Result<Value, Error> {
        let book = self.book();
        let (id, entry) = (book.id(slot), book.entries[slot]);
        let pools = &self.core.pools;
        let listed =
            registry.name_of(pools.get(entry.origin.pool())).and_then(|name| Some((name, registry.get(name)?)));
        let Some((name, listed)) = listed else {
            let advice = "give it the `save` option and list it with `Registry::with`, or stop it before saving";
            return Err(Error::new(ErrorKind::Unregistered, advice).in_function(self.report(slot).name));
        };
        record.field("id", &id)?;
        record.field("script", name)?;
        record.field("start", &entry.origin.serial())?;
        record.optional("group", self.group_of(id))?;
        record.optional("ended", entry.outcome())?;
        record.optional("paused", entry.flags.any(Flags::OWN_PAUSE).then_some(true))?;
        record.optional("wait", entry.is_live().then(|| book.wakeup(slot).alarms()))?;
        let call = entry.flags.any(Flags::REGISTERED).then(|| book.calls[slot as usize]);
        drop(book);
        listed.save(pools, call, entry.is_live().then(|| entry.cell.get()), &mut record)?;
        Ok(record.finish())
    }
}

/// The free list, and then the slots that are retired.
fn unused_slots(book: &Book) -> impl Iterator<Item = u32> {
    let link = |slot| (slot != NONE).then_some(slot);
    let free = successors(link(book.first_free), move |&slot| link(book.entries[slot].at as u32));
    free.chain((0..book.entries.len()).filter(|&slot| book.entries[slot].generation.get() == LIMIT))
}
