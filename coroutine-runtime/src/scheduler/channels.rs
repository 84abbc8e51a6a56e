//! Where events are kept, from their `emit` until the update pass that delivers them is over.
//!
//! A frame visits only the channels that have events in it, however many types there are.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::cell::{Ref, RefCell};

use super::by_type::ByType;
use super::failure::Failures;
use super::table::sort_pairs;
use crate::protocol::EventKind;

/// An event, with its number and the key of its [`EventKind`].
#[derive(Clone)]
pub(crate) struct Emitted<E> {
    pub(crate) number: u64,
    pub(crate) key: u64,
    pub(crate) event: E,
}

/// The events of one type, oldest first.
pub(crate) struct Channel<E> {
    /// For the next update pass to begin.
    pub(crate) pending: RefCell<Vec<Emitted<E>>>,
    /// For the update pass that is running.
    published: RefCell<Vec<Emitted<E>>>,
    /// Sorted. The key and the index of each of those.
    by_key: RefCell<Vec<(u64, u64)>>,
}

impl<E> Channel<E> {
    /// The first event with `key` whose number is `since` or more. It has to be published, or else below the `horizon`
    /// of a fast-forward, which leaves it pending for everybody else.
    pub(super) fn audible_from(&self, key: u64, since: u64, horizon: Option<u64>) -> Option<Ref<'_, Emitted<E>>> {
        let published = Ref::filter_map(self.published.borrow(), |events| {
            let (by_key, first) = (self.by_key.borrow(), index_from(events, since) as u64);
            let &(found, index) = by_key.get(by_key.partition_point(|&entry| entry < (key, first)))?;
            events.get(index as usize).filter(|_| found == key)
        });
        let Some(horizon) = horizon else { return published.ok() };
        let pending = |_| {
            Ref::filter_map(self.pending.borrow(), |events| {
                events[index_from(events, since)..].iter().find(|event| event.key == key)
            })
        };
        published.or_else(pending).ok().filter(|event| event.number < horizon)
    }
}

fn index_from<E>(events: &[Emitted<E>], since: u64) -> usize {
    events.partition_point(|event| event.number < since)
}

/// Sorts the keys of a channel, and adds each kind that they have to `kinds`.
fn list_kinds(type_id: TypeId, by_key: &mut [(u64, u64)], kinds: &mut Vec<EventKind>) {
    sort_pairs(by_key);
    kinds.extend(by_key.chunk_by(|a, b| a.0 == b.0).map(|same| EventKind { type_id, key: same[0].0 }));
}

/// A channel whose type of event is hidden.
trait AnyChannel: Any {
    /// Hands the pending events to the update pass that is about to begin, and adds their kinds to `kinds`.
    fn publish(&self, kinds: &mut Vec<EventKind>);

    fn first_pending(&self) -> Option<u64>;

    fn holds_from(&self, key: u64, since: u64) -> bool;

    fn drop_published(&self);

    fn shrink_to_fit(&self);

    /// Copies the pending events, into the buffer of `copy` if it is of this type.
    fn capture(&self, copy: &mut Option<Box<dyn ChannelCopy>>);
}

/// The pending events of one channel, in a snapshot.
pub(super) trait ChannelCopy: Any + Send + Sync {
    fn restore(&self, channels: &Channels);

    fn clear(&mut self);
}

impl<E: Clone + Send + Sync + 'static> AnyChannel for Channel<E> {
    fn publish(&self, kinds: &mut Vec<EventKind>) {
        self.published.swap(&self.pending);
        let mut by_key = self.by_key.borrow_mut();
        by_key.clear();
        by_key.extend(self.published.borrow().iter().map(|event| event.key).zip(0..));
        list_kinds(TypeId::of::<E>(), &mut by_key, kinds);
    }

    fn first_pending(&self) -> Option<u64> {
        self.pending.borrow().first().map(|event| event.number)
    }

    fn holds_from(&self, key: u64, since: u64) -> bool {
        self.audible_from(key, since, Some(u64::MAX)).is_some()
    }

    fn drop_published(&self) {
        self.published.borrow_mut().clear();
    }

    fn shrink_to_fit(&self) {
        [&self.pending, &self.published].into_iter().for_each(|events| events.borrow_mut().shrink_to_fit());
        self.by_key.take();
    }

    fn capture(&self, copy: &mut Option<Box<dyn ChannelCopy>>) {
        let pending = self.pending.borrow();
        match copy.as_deref_mut().and_then(|copy| (copy as &mut dyn Any).downcast_mut::<Vec<Emitted<E>>>()) {
            Some(events) => events.clone_from(&pending),
            None => *copy = Some(Box::new(pending.clone())),
        }
    }
}

impl<E: Clone + Send + Sync + 'static> ChannelCopy for Vec<Emitted<E>> {
    fn restore(&self, channels: &Channels) {
        self.iter().for_each(|event| channels.push(event.clone()));
    }

    fn clear(&mut self) {
        Vec::clear(self);
    }
}

/// One channel for each type of event that has been emitted.
#[derive(Clone, Default)]
pub(crate) struct Channels {
    all: ByType<dyn AnyChannel>,
    /// Those that have pending events, in the order of their first.
    pending: RefCell<Vec<Rc<dyn AnyChannel>>>,
    /// Those that have published events, and the kinds of those.
    published: RefCell<Vec<Rc<dyn AnyChannel>>>,
    published_kinds: RefCell<Vec<EventKind>>,
}

impl Channels {
    /// Adds an event, whose number is above those of its type so far.
    pub(crate) fn push<E: Clone + Send + Sync + 'static>(&self, event: Emitted<E>) {
        let channel = self.find::<E>().unwrap_or_else(|| {
            let (pending, published, by_key) = Default::default();
            let channel = Rc::new(Channel::<E> { pending, published, by_key });
            self.all.insert(TypeId::of::<E>(), channel.clone());
            channel
        });
        let number = event.number;
        channel.pending.borrow_mut().push(event);
        if channel.pending.borrow().len() == 1 {
            self.note_pending(channel, number);
        }
    }

    /// Events are dropped in the order of this list, so a restore or a load has to bring that back.
    fn note_pending(&self, channel: Rc<dyn AnyChannel>, first: u64) {
        let mut pending = self.pending.borrow_mut();
        let index = pending.partition_point(|other| other.first_pending() < Some(first));
        pending.insert(index, channel);
    }

    /// The channel of `E`, if there is one.
    pub(crate) fn find<E: 'static>(&self) -> Option<Rc<Channel<E>>> {
        (self.all.find(TypeId::of::<E>())? as Rc<dyn Any>).downcast().ok()
    }

    /// Whether it holds an event of this kind, pending or published, whose number is `since` or more.
    pub(super) fn holds_from(&self, kind: EventKind, since: u64) -> bool {
        self.all.find(kind.type_id).is_some_and(|channel| channel.holds_from(kind.key, since))
    }

    /// Publishes every pending event.
    pub(super) fn publish(&self) {
        self.published.swap(&self.pending);
        self.published.borrow().iter().for_each(|channel| channel.publish(&mut self.published_kinds.borrow_mut()));
    }

    pub(super) fn published_kinds(&self) -> Ref<'_, [EventKind]> {
        Ref::map(self.published_kinds.borrow(), Vec::as_slice)
    }

    /// Drops the published events. Their destructors may emit more.
    pub(super) fn drop_published(&self, failures: &Failures) {
        self.published_kinds.borrow_mut().clear();
        for channel in self.published.borrow_mut().drain(..) {
            failures.catch_panic("drop", || channel.drop_published());
        }
    }

    pub(super) fn drop_pending(&self, failures: &Failures) {
        self.publish();
        self.drop_published(failures);
    }

    pub(super) fn shrink_to_fit(&self) {
        self.all.iter().for_each(|channel| channel.shrink_to_fit());
    }

    /// Copies the pending events, into the buffers of `copies`.
    pub(super) fn capture(&self, copies: &mut Vec<Option<Box<dyn ChannelCopy>>>) {
        copies.resize_with(self.all.len(), || None);
        copies.iter_mut().zip(self.all.iter()).for_each(|(copy, channel)| channel.capture(copy));
    }
}
