//! Waits on ids and events, in a save.
//!
//! Subscriptions are not saved. Each wait records what it waits for and has learnt, and asks for a new subscription as
//! it is loaded. A wait on an event knows the event's type, so it also saves and loads the pending events: events that
//! nobody waits for would be dropped anyway, and are left out.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;
use core::marker::PhantomData;

use crate::protocol::EventKind;
use crate::save::Error;
use crate::save::context::{LoadedWaits, SavedWaits};
use crate::save::record::{Persist, Reader, SavedValue, Writer};
use crate::save::type_list::TypeList;
use crate::save::type_name::type_name;
use crate::save::value::Value;
use crate::save::wire::{key, wait};
use crate::scheduler::channels::{Channels, Emitted};
use crate::scheduler::join::Join;
use crate::scheduler::topic::{NextOn, Published, Topic};
use crate::scheduler::{CoroutineId, NextEvent};

impl Persist for CoroutineId {
    fn key() -> String {
        Join::key()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field(wait::JOIN, self)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        record.field(wait::JOIN)
    }
}

impl Persist for Join {
    fn key() -> String {
        key::JOIN.into()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field(wait::JOIN, &self.target)?;
        let outcome = self.ticket.and_then(|ticket| record.save.waits.outcomes.get(&ticket).copied());
        record.optional(wait::OUTCOME, outcome)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let (target, outcome) = (record.field(wait::JOIN)?, record.optional(wait::OUTCOME)?);
        let joins = &mut record.save.waits.borrow_mut().joins;
        joins.push((target, outcome));
        Ok(Self { target, ticket: Some(joins.len() as u32 - 1) })
    }
}

impl<E: SavedValue + Clone + Send + Sync + 'static> Persist for NextEvent<E> {
    fn key() -> String {
        key::call(key::EVENT, &[type_name::<E>()])
    }

    fn list_types(types: &mut TypeList) {
        types.add::<E>();
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field(wait::EVENT_FROM, &self.since)?;
        let pending = if self.since.is_some() { record.save.waits.write_events::<E>()? } else { None };
        record.optional(wait::PENDING, pending)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        Self::load_with_key(record, 0, |_| 0)
    }
}

impl<E: SavedValue + Clone + Send + Sync + 'static> NextEvent<E> {
    /// Loads a wait for the events that have `key`. `key_of` gives the key of each pending one.
    fn load_with_key(record: &mut Reader<'_>, key: u64, key_of: fn(&E) -> u64) -> Result<Self, Error> {
        let (since, pending): (Option<u64>, _) = (record.field(wait::EVENT_FROM)?, record.optional(wait::PENDING)?);
        let mut waits = record.save.waits.borrow_mut();
        if since.is_some_and(|since| since > waits.emitted) {
            return Err(Error::corrupt("a wait counts from an event that was never emitted"));
        }
        pending.map(|index| waits.read_events(index, key_of)).transpose()?;
        if since.is_some() {
            waits.listeners.push(EventKind::of::<E>(key));
        }
        Ok(Self { since, event: PhantomData })
    }
}

impl<T: Topic<Event: SavedValue> + SavedValue> Persist for NextOn<T> {
    fn key() -> String {
        key::call(key::TOPIC, &[type_name::<T>()])
    }

    fn list_types(types: &mut TypeList) {
        types.add::<T>();
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.user_value(wait::TOPIC, &self.topic)?;
        self.wait.save(record)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let topic: T = record.user_value(wait::TOPIC)?;
        let wait = NextEvent::load_with_key(record, topic.key(), |(topic, _): &Published<T>| topic.key())?;
        Ok(Self { topic, wait })
    }
}

impl SavedWaits {
    /// Writes the pending events of type `E`, once, and tells where they are if there are any.
    fn write_events<E: SavedValue + Clone + 'static>(&mut self) -> Result<Option<usize>, Error> {
        if let Some(index) = self.events.iter().position(|&(event, _)| event == TypeId::of::<E>()) {
            return Ok(Some(index));
        }
        let Some(channel) = self.channels.find::<E>() else { return Ok(None) };
        let pending = Vec::from_iter(channel.pending.borrow().iter().map(|each| (each.number, each.event.clone())));
        if pending.is_empty() {
            return Ok(None);
        }
        let events = Value::of_user_value(&pending).map_err(|cause| Error::unsaveable(cause).at("a pending event"))?;
        self.events.push((TypeId::of::<E>(), events));
        Ok(Some(self.events.len() - 1))
    }
}

impl LoadedWaits {
    fn read_events<E: SavedValue + Clone + Send + Sync + 'static>(
        &mut self,
        index: usize,
        key_of: fn(&E) -> u64,
    ) -> Result<(), Error> {
        let saved =
            self.saved_events.get(index).ok_or_else(|| Error::corrupt("a wait's pending events are missing"))?;
        if self.events.contains_key(&TypeId::of::<E>()) {
            return Ok(());
        }
        let events: Vec<(u64, E)> = saved
            .read_user_value()
            .map_err(|cause| Error::outdated(cause).at("a pending event does not fit its type"))?;
        if !events.iter().map(|&(number, _)| number).chain([self.emitted]).is_sorted_by(|a, b| a < b) {
            return Err(Error::corrupt("the pending events are numbered out of order"));
        }
        let events = events.into_iter().map(move |(number, event)| Emitted { number, key: key_of(&event), event });
        let fill = |channels: &Channels| events.for_each(|event| channels.push(event));
        self.events.insert(TypeId::of::<E>(), Box::new(fill));
        Ok(())
    }
}
