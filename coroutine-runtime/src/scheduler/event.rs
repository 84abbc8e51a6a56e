//! Typed events.
//!
//! Events are numbered as they are emitted, and a waiter remembers the first number that it may hear. A channel
//! keeps each event until the update pass that delivers it is over.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::{Any, TypeId, type_name};
use core::cell::RefCell;
use core::fmt;
use core::marker::PhantomData;
use core::task::Poll;

use super::book::Flags;
use super::failure::Failures;
use super::{Scheduler, Shared};
use crate::protocol::rollback::rollback_by_clone;
use crate::protocol::{Context, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, WaitOp, WorldKind, Yieldable};
use crate::time::AlarmSet;

/// Sleeps, at no cost a frame, until an event of type `E` is [emitted](Scheduler::emit), and evaluates to it.
pub fn next_event<E: Clone + Send + Sync + 'static>() -> NextEvent<E> {
    NextEvent { since: None, event: PhantomData }
}

/// The wait made by [`next_event`].
#[must_use = "a wait does nothing until it is yielded with `yield_!`"]
pub struct NextEvent<E> {
    /// The number of the first event that it may hear, once it has begun.
    pub(crate) since: Option<u64>,
    pub(crate) event: PhantomData<fn() -> E>,
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Sends `event` to every coroutine that is now waiting in [`next_event::<E>()`](next_event).
    ///
    /// They hear it in the next update pass to begin, in the scheduler's order. One that is paused at that moment
    /// misses it and goes on waiting. An event that nobody waits for is dropped. A coroutine that was waiting for
    /// an `E`, and straight away waits for one again, carries on from where it was. So a loop misses none, however
    /// many a frame has, even if the wait is in a `race` or a `timeout`.
    pub fn emit<E: Clone + Send + Sync + 'static>(&self, event: E) {
        let mut book = self.book_mut();
        let (_, channel) = self.core.shared.channels.of::<E>();
        channel.pending.borrow_mut().push((book.events_emitted, event));
        book.events_emitted = book.events_emitted.saturating_add(1);
        book.events_pending = true;
    }
}

impl<E> Clone for NextEvent<E> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<E> fmt::Debug for NextEvent<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "next_event::<{}>()", type_name::<E>())
    }
}

rollback_by_clone!(NextEvent<E>, E);

impl<E> Sealed for NextEvent<E> {}

impl<W, E: Clone + Send + Sync + 'static> Yieldable<W> for NextEvent<E> {
    type Output = E;
    type Pending = Self;

    fn begin(self, cx: &mut Context<'_>) -> (Self, Next) {
        (self, Next::unless_stopped(cx))
    }
}

impl<E> ShowsLocals for NextEvent<E> {}

impl<E: 'static> Suspended for NextEvent<E> {
    fn visit_waits(&mut self, op: WaitOp<'_>) {
        if let (WaitOp::ListEvents(report), Some(since)) = (op, self.since) {
            report(TypeId::of::<E>(), since);
        }
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter("next_event");
        inspector.local("type", &format_args!("{}", type_name::<E>()));
        inspector.leave();
    }
}

impl<W, E: Clone + Send + Sync + 'static> Resume<W> for NextEvent<E> {
    type Output = E;

    fn resume(&mut self, _: &mut W, cx: &mut Context<'_>) -> Poll<E> {
        cx.suspend_until(AlarmSet::NEVER);
        let Some(shared) = Shared::of(cx) else {
            cx.fail("it waited for an event, which needs a scheduler to run it");
            return Poll::Pending;
        };
        let (index, channel) = shared.channels.of::<E>();
        let mut book = shared.book_mut();
        let Some(owner) = book.executing() else { return Poll::Pending };
        let bookmark = || book.bookmarks.get(owner, TypeId::of::<E>()).unwrap_or(book.events_emitted);
        let since = *self.since.get_or_insert_with(bookmark);
        let published = channel.published.borrow();
        let next = published.get(published.partition_point(|&(number, _)| number < since));
        let Some((number, event)) = next.filter(|_| !book.entries[owner].flags.any(Flags::PAUSED)) else {
            book.listen(owner, index);
            return Poll::Pending;
        };
        book.bookmarks.set(owner, cx.depth, TypeId::of::<E>(), number.saturating_add(1));
        drop(book);
        Poll::Ready(event.clone())
    }
}

/// The events of one type, with their numbers.
pub(crate) struct Channel<E> {
    /// For the next update pass to begin.
    pub(crate) pending: RefCell<Vec<(u64, E)>>,
    /// For the update pass that is running.
    published: RefCell<Vec<(u64, E)>>,
}

/// A channel whose type of event is hidden.
pub(super) trait AnyChannel: Any {
    /// Hands the pending events to the update pass that is about to begin, and tells whether there are any.
    fn publish(&self) -> bool;

    fn drop_published(&self);

    fn drop_pending(&self);

    /// Copies the pending events, into the buffer of `copy` if it is of this type.
    fn capture(&self, copy: &mut Option<Box<dyn ChannelCopy>>);
}

/// The pending events of one channel, in a snapshot.
pub(super) trait ChannelCopy: Any + Send + Sync {
    /// Fills the channel, and moves it to `index`, under which the snapshot's listeners know it.
    fn restore(&self, channels: &Channels, index: u32);

    fn clear(&mut self);
}

impl<E: Clone + Send + Sync + 'static> AnyChannel for Channel<E> {
    fn publish(&self) -> bool {
        self.published.swap(&self.pending);
        !self.published.borrow().is_empty()
    }

    fn drop_published(&self) {
        self.published.borrow_mut().clear();
    }

    fn drop_pending(&self) {
        // By way of `published`, since an event's destructor may emit another.
        self.publish();
        self.drop_published();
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
    fn restore(&self, channels: &Channels, index: u32) {
        let (found, channel) = channels.of::<E>();
        channels.list.borrow_mut().swap(found as usize, index as usize);
        channel.pending.borrow_mut().clone_from(self);
    }

    fn clear(&mut self) {
        Vec::clear(self);
    }
}

/// One channel for each type of event that a scheduler has met.
#[derive(Clone, Default)]
pub(crate) struct Channels {
    list: RefCell<Vec<(TypeId, Rc<dyn AnyChannel>)>>,
}

impl Channels {
    /// The channel of `E` and its index. It is made if need be.
    pub(crate) fn of<E: Clone + Send + Sync + 'static>(&self) -> (u32, Rc<Channel<E>>) {
        let mut list = self.list.borrow_mut();
        let index = list.iter().position(|&(event, _)| event == TypeId::of::<E>()).unwrap_or_else(|| {
            let (pending, published) = Default::default();
            list.push((TypeId::of::<E>(), Rc::new(Channel::<E> { pending, published })));
            list.len() - 1
        });
        let channel: Rc<dyn Any> = list[index].1.clone();
        (index as u32, channel.downcast().expect("a channel is filed under its own type"))
    }

    /// The channel of `E`, if there is one.
    #[cfg(feature = "serde")]
    pub(crate) fn find<E: 'static>(&self) -> Option<Rc<Channel<E>>> {
        self.iter().find_map(|channel| (channel as Rc<dyn Any>).downcast().ok())
    }

    /// Holds no borrow between items, so the user's code may add channels meanwhile.
    pub(super) fn iter(&self) -> impl Iterator<Item = Rc<dyn AnyChannel>> {
        (0..).map_while(|index| self.list.borrow().get(index).map(|(_, channel)| channel.clone()))
    }

    /// Publishes every pending event, and hands `announce` each channel that has any.
    pub(super) fn publish(&self, announce: impl FnMut(u32)) {
        (0..).zip(self.iter()).filter(|(_, channel)| channel.publish()).map(|(index, _)| index).for_each(announce);
    }

    /// Drops the events of the pass that has just ended.
    pub(super) fn drop_published(&self, failures: &Failures) {
        self.iter().for_each(|channel| failures.catch_panic("drop", || channel.drop_published()));
    }
}
