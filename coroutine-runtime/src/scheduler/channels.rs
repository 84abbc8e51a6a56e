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

/// The events of one type, with their numbers.
pub(crate) struct Channel<E> {
    /// For the next update pass to begin.
    pub(crate) pending: RefCell<Vec<(u64, E)>>,
    /// For the update pass that is running.
    published: RefCell<Vec<(u64, E)>>,
}

impl<E> Channel<E> {
    /// The first event whose number is `since` or more. It has to be published, or else below the `horizon` of a
    /// fast-forward, which leaves it pending for everybody else.
    pub(super) fn audible_from(&self, since: u64, horizon: Option<u64>) -> Option<Ref<'_, (u64, E)>> {
        let published = first_from(&self.published, since);
        let Some(horizon) = horizon else { return published };
        published.or_else(|| first_from(&self.pending, since)).filter(|event| event.0 < horizon)
    }
}

fn first_from<E>(events: &RefCell<Vec<(u64, E)>>, since: u64) -> Option<Ref<'_, (u64, E)>> {
    Ref::filter_map(events.borrow(), |events| events.get(events.partition_point(|&(number, _)| number < since))).ok()
}

/// A channel whose type of event is hidden.
trait AnyChannel: Any {
    /// Hands the pending events to the update pass that is about to begin, and returns their type.
    fn publish(&self) -> TypeId;

    fn first_pending(&self) -> Option<u64>;

    /// The number of the latest event that it holds.
    fn latest(&self) -> Option<u64>;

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
    fn publish(&self) -> TypeId {
        self.published.swap(&self.pending);
        TypeId::of::<E>()
    }

    fn first_pending(&self) -> Option<u64> {
        self.pending.borrow().first().map(|&(number, _)| number)
    }

    fn latest(&self) -> Option<u64> {
        self.pending.borrow().last().or(self.published.borrow().last()).map(|&(number, _)| number)
    }

    fn drop_published(&self) {
        self.published.borrow_mut().clear();
    }

    fn shrink_to_fit(&self) {
        [&self.pending, &self.published].into_iter().for_each(|events| events.borrow_mut().shrink_to_fit());
    }

    fn capture(&self, copy: &mut Option<Box<dyn ChannelCopy>>) {
        let pending = self.pending.borrow();
        match copy.as_deref_mut().and_then(|copy| (copy as &mut dyn Any).downcast_mut::<Vec<(u64, E)>>()) {
            Some(events) => events.clone_from(&pending),
            None => *copy = Some(Box::new(pending.clone())),
        }
    }
}

impl<E: Clone + Send + Sync + 'static> ChannelCopy for Vec<(u64, E)> {
    fn restore(&self, channels: &Channels) {
        self.iter().for_each(|(number, event)| channels.push(*number, event.clone()));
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
    /// Those that have published events, and their types.
    published: RefCell<Vec<Rc<dyn AnyChannel>>>,
    published_types: RefCell<Vec<TypeId>>,
}

impl Channels {
    /// Adds an event, whose number is above those of its type so far.
    pub(crate) fn push<E: Clone + Send + Sync + 'static>(&self, number: u64, event: E) {
        let channel = self.find::<E>().unwrap_or_else(|| {
            let (pending, published) = Default::default();
            let channel = Rc::new(Channel::<E> { pending, published });
            self.all.insert(TypeId::of::<E>(), channel.clone());
            channel
        });
        channel.pending.borrow_mut().push((number, event));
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

    /// Whether it holds an event of this type, pending or published, whose number is `since` or more.
    pub(super) fn holds_from(&self, kind: TypeId, since: u64) -> bool {
        self.all.find(kind).and_then(|channel| channel.latest()) >= Some(since)
    }

    /// Publishes every pending event.
    pub(super) fn publish(&self) {
        self.published.swap(&self.pending);
        self.published_types.borrow_mut().extend(self.published.borrow().iter().map(|channel| channel.publish()));
    }

    pub(super) fn published_types(&self) -> Ref<'_, [TypeId]> {
        Ref::map(self.published_types.borrow(), Vec::as_slice)
    }

    /// Drops the published events. Their destructors may emit more.
    pub(super) fn drop_published(&self, failures: &Failures) {
        self.published_types.borrow_mut().clear();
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
