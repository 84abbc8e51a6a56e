//! Typed events.
//!
//! Events are numbered as they are emitted, and a waiter remembers the first number that it may hear.

use core::any::{TypeId, type_name};
use core::fmt;
use core::marker::PhantomData;
use core::task::Poll;

use super::channels::Emitted;
use super::{Scheduler, Shared};
use crate::combinators::chain::chainable;
use crate::protocol::rollback::rollback_by_clone;
use crate::protocol::{
    Context, EventKind, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, WaitOp, WorldKind, Yieldable,
};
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

/// # Events
impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Sends `event` to every coroutine that is now waiting in [`next_event::<E>()`](next_event).
    ///
    /// They hear it in the next update pass to begin, in the scheduler's order. One that is paused at that moment
    /// misses it and goes on waiting. An event that nobody waits for is dropped. A coroutine that was waiting for
    /// an `E`, and straight away waits for one again, carries on from where it was. So a loop misses none, however
    /// many a frame has, even if the wait is in a `race` or a `timeout`.
    pub fn emit<E: Clone + Send + Sync + 'static>(&self, event: E) {
        self.emit_with_key(0, event);
    }

    pub(super) fn emit_with_key<E: Clone + Send + Sync + 'static>(&self, key: u64, event: E) {
        let number = self.table_mut().number_event();
        self.core.shared.channels.push(Emitted { number, key, event });
    }
}

impl EventKind {
    pub(crate) fn of<E: 'static>(key: u64) -> Self {
        Self { type_id: TypeId::of::<E>(), key }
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
chainable!([E] NextEvent<E>);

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
            report(EventKind::of::<E>(0), since);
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
        self.poll(0, cx)
    }
}

impl<E: Clone + 'static> NextEvent<E> {
    /// Takes the next event that has `key`, or suspends until there is one.
    pub(super) fn poll(&mut self, key: u64, cx: &mut Context<'_>) -> Poll<E> {
        cx.suspend_until(AlarmSet::NEVER);
        let Some(shared) = Shared::of(cx) else {
            cx.fail("it waited for an event, which needs a scheduler to run it");
            return Poll::Pending;
        };
        let (mut table, kind) = (shared.table.write(), EventKind::of::<E>(key));
        let Some(owner) = table.executing() else { return Poll::Pending };
        let since = *self.since.get_or_insert_with(|| table.first_audible_event(owner, kind));
        let horizon = shared.forward_horizon.get();
        if horizon.map_or_else(|| table.may_hear_events(owner), |_| !table.is_held_up(owner))
            && let Some(channel) = shared.channels.find::<E>()
            && let Some(Emitted { number, event, .. }) = channel.audible_from(key, since, horizon).as_deref()
        {
            table.update_bookmarks(|marks, owner| marks.set(owner, cx.depth, kind, number.saturating_add(1)));
            drop(table);
            return Poll::Ready(event.clone());
        }
        cx.listens |= table.listen(owner, kind);
        Poll::Pending
    }
}
