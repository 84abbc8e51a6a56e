//! Waits on ids and events, in a save.
//!
//! Subscriptions are not saved. Each wait records what it waits for and has learnt, and asks for a new subscription as
//! it is loaded. A wait on an event knows the event's type, so it also saves and loads the pending events: those that
//! nobody waits for would be dropped unheard, and are left out.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::marker::PhantomData;

use crate::save::{Error, Kept, Persist, Reader, Value, Writer, type_name};
use crate::scheduler::event::{AnyChannel, Channel, Channels};
use crate::scheduler::join::Join;
use crate::scheduler::{CoroutineId, NextEvent, Outcome};

/// What the waits need of the scheduler that is being saved, and the events that they have written.
#[derive(Default)]
pub(crate) struct Outgoing {
    /// By ticket, how the target of a wait ended.
    pub(super) outcomes: BTreeMap<u32, Outcome>,
    pub(super) channels: Vec<(TypeId, Rc<dyn AnyChannel>)>,
    pub(super) events: Vec<(TypeId, Value)>,
}

/// The events in a save, and what the waits loaded so far have asked for.
#[derive(Default)]
pub(crate) struct Incoming {
    pub(super) emitted: u64,
    pub(super) saved_events: Vec<Value>,
    /// Indexed by the ticket that each will have.
    pub(super) joins: Vec<(CoroutineId, Option<Outcome>)>,
    pub(super) listeners: Vec<FindChannel>,
    pub(super) events: BTreeMap<TypeId, FillChannel>,
}

type FindChannel = fn(&Channels) -> u32;
type FillChannel = Box<dyn FnOnce(&Channels)>;

impl Persist for CoroutineId {
    fn key() -> String {
        Join::key()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field("join", self)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        record.field("join")
    }
}

impl Persist for Join {
    fn key() -> String {
        "join".into()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field("join", &self.target)?;
        let outcome = self.ticket.and_then(|ticket| record.save.signals.outcomes.get(&ticket).copied());
        record.optional("outcome", outcome)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let (target, outcome) = (record.field("join")?, record.optional("outcome")?);
        let joins = &mut record.save.signals.borrow_mut().joins;
        joins.push((target, outcome));
        Ok(Self { target, ticket: Some(joins.len() as u32 - 1) })
    }
}

impl<E: Kept + Clone + Send + Sync + 'static> Persist for NextEvent<E> {
    fn key() -> String {
        format!("event({})", type_name::<E>())
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field("event_from", &self.since)?;
        let pending = if self.since.is_some() { record.save.signals.write_events::<E>()? } else { None };
        record.optional("pending", pending)
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let (since, pending): (Option<u64>, _) = (record.field("event_from")?, record.optional("pending")?);
        let mut signals = record.save.signals.borrow_mut();
        if since.is_some_and(|since| since > signals.emitted) {
            return Err(Error::corrupt("a wait counts from an event that was never emitted"));
        }
        pending.map(|index| signals.read_events::<E>(index)).transpose()?;
        if since.is_some() {
            signals.listeners.push(|channels| channels.of::<E>().0);
        }
        Ok(Self { since, event: PhantomData })
    }
}

impl Outgoing {
    /// Writes the pending events of type `E`, once, and tells where they are if there are any.
    fn write_events<E: Kept + 'static>(&mut self) -> Result<Option<usize>, Error> {
        if let Some(index) = self.events.iter().position(|&(event, _)| event == TypeId::of::<E>()) {
            return Ok(Some(index));
        }
        let channel =
            self.channels.iter().find_map(|(_, channel)| (&**channel as &dyn Any).downcast_ref::<Channel<E>>());
        let Some(pending) = channel.map(|channel| channel.pending.borrow()).filter(|pending| !pending.is_empty())
        else {
            return Ok(None);
        };
        let events = Value::of(&*pending).map_err(|cause| Error::unsaveable(cause).at("a pending event"))?;
        self.events.push((TypeId::of::<E>(), events));
        Ok(Some(self.events.len() - 1))
    }
}

impl Incoming {
    fn read_events<E: Kept + Clone + Send + Sync + 'static>(&mut self, index: usize) -> Result<(), Error> {
        let saved =
            self.saved_events.get(index).ok_or_else(|| Error::corrupt("a wait's pending events are missing"))?;
        if self.events.contains_key(&TypeId::of::<E>()) {
            return Ok(());
        }
        let events: Vec<(u64, E)> =
            saved.read_kept().map_err(|cause| Error::outdated(cause).at("a pending event does not fit its type"))?;
        if !events.iter().map(|&(number, _)| number).chain([self.emitted]).is_sorted_by(|a, b| a < b) {
            return Err(Error::corrupt("the pending events are numbered out of order"));
        }
        self.events.insert(TypeId::of::<E>(), Box::new(|channels| *channels.of::<E>().1.pending.borrow_mut() = events));
        Ok(())
    }
}
