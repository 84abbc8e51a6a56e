//! From a scheduler to a save.

use alloc::vec::Vec;
use core::mem;

use super::{Registry, groups, keys};
use crate::protocol::WorldKind;
use crate::save::context::SavedWaits;
use crate::save::convert::Mirror;
use crate::save::record::Writer;
use crate::save::value::Value;
use crate::save::wire::{self, root, script};
use crate::save::{Error, ErrorKind, Save};
use crate::scheduler::Scheduler;
use crate::scheduler::image::{CoroutineImage, Location};

pub(super) fn busy() -> Error {
    Error::new(ErrorKind::Busy, "it cannot save or load from inside a coroutine; set a flag, and do it after the tick")
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Saves every coroutine, with the clocks, waits, pauses, groups, pending events, mail and the state of the ids.
    ///
    /// The world is the game's to save. See the [`save`](crate::save) module for an example.
    ///
    /// # Errors
    ///
    /// If a coroutine is not in `registry`, if a kept value fails to serialize, if this is called from inside a
    /// coroutine, or if a stopped one is still owed its `finally` cleanup: [`run_cleanups`](Self::run_cleanups) first.
    pub fn save(&self, registry: &Registry<W, K>) -> Result<Save, Error> {
        self.save_and(registry, |_| Ok(()))
    }

    /// `write_more` adds to the outermost record.
    pub(in crate::save) fn save_and(
        &self,
        registry: &Registry<W, K>,
        write_more: impl FnOnce(&mut Writer<'_>) -> Result<(), Error>,
    ) -> Result<Save, Error> {
        if self.is_busy() {
            return Err(busy());
        }
        if self.exported().pending_cleanups() > 0 {
            return Err(Error::new(
                ErrorKind::Busy,
                "a stopped coroutine is owed its cleanup; call `run_cleanups` first",
            ));
        }
        let write = |record: &mut Writer<'_>| self.write_root(registry, record).and_then(|()| write_more(record));
        self.enter(|| Save::write(write)).inspect(|save| self.remember_save(save.checksum()))
    }

    fn write_root(&self, registry: &Registry<W, K>, record: &mut Writer<'_>) -> Result<(), Error> {
        let (outcomes, channels) = (self.exported().export_join_outcomes(), self.channels().clone());
        record.save.waits = SavedWaits { outcomes, channels, events: Vec::new() };
        record.field(root::SCHEDULER, &self.saved_header(registry))?;
        let write = |(image, location)| self.write_coroutine(&image, &location, registry, Writer::new(record.save));
        let coroutines = self.export_coroutines().map(write).collect::<Result<_, _>>()?;
        record.put(root::COROUTINES, Value::List(coroutines));
        let events = mem::take(&mut record.save.waits.events);
        record.put(root::EVENTS, Value::List(events.into_iter().map(|(_, events)| events).collect()));
        Ok(())
    }

    fn saved_header(&self, registry: &Registry<W, K>) -> wire::Scheduler {
        let header = self.exported().export_header();
        let pools = self.exported().export_pool_order();
        let names = pools.into_iter().filter_map(|pool| registry.name_of(self.pools().get(pool)));
        let ((next_ids, shrunk_ids), (next_groups, shrunk_groups)) =
            (keys::to_wire(&header.ids), keys::to_wire(&header.group_ids));
        let groups = header.groups.iter().map(groups::to_wire);
        #[cfg(feature = "fsm")]
        let groups =
            groups.zip(&header.groups).map(|(saved, group)| wire::Group { machine: self.tenant_of(group.id), ..saved });
        wire::Scheduler {
            tag: header.tag,
            order: header.order.to_wire(),
            clock: header.clock.to_wire(),
            updated_frame: header.updated_frame,
            next_start: header.next_start,
            emitted: header.emitted,
            types: names.map(Into::into).collect(),
            next_ids,
            groups: groups.collect(),
            next_groups,
            shrunk_ids,
            shrunk_groups,
        }
    }

    fn write_coroutine(
        &self,
        image: &CoroutineImage,
        location: &Location,
        registry: &Registry<W, K>,
        mut record: Writer<'_>,
    ) -> Result<Value, Error> {
        let name = registry.name_of(self.pools().get(location.pool));
        let Some((name, listed)) = name.and_then(|name| Some((name, registry.get(name, wire::VERSION)?))) else {
            let advice = "give it the `save` option and list it with `Registry::with`, or stop it before saving";
            return Err(Error::new(ErrorKind::Unregistered, advice).in_function(self.name_of(image.id)));
        };
        record.field(script::ID, &image.id)?;
        record.field(script::NAME, name)?;
        record.field(script::START, &image.start)?;
        record.optional(script::GROUP, image.group)?;
        record.optional(script::ENDED, image.ended)?;
        record.optional(script::PAUSED, image.paused.then_some(true))?;
        record.optional(script::WAIT, image.wait.as_ref())?;
        record.optional(script::AHEAD, image.lead)?;
        listed.save(&self.pools(), location, &mut record)?;
        listed
            .mail()
            .write(self.mailboxes(), self.slot_of(image.id), &mut record)
            .map_err(|error| error.in_function(name))?;
        Ok(record.finish())
    }
}
