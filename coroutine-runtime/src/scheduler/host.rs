//! The scheduler as a running coroutine reaches it, through its context.

use core::any::{Any, type_name};

use super::Scheduler;
use super::book::Flags;
use crate::generated::Schedules;
use crate::protocol::{Context, Host, WaitOp, WorldKind};
use crate::time::Nanos;

impl<W, K: WorldKind<W>> Host for Scheduler<W, K> {
    #[inline]
    fn is_stopped(&self) -> bool {
        let book = self.book();
        book.entries.get(book.current).is_some_and(|entry| entry.flags.any(Flags::STOP))
    }

    fn interval_deadline(&self) -> Option<Nanos> {
        let book = self.book();
        book.entries.get(book.current)?.alarm().interval_deadline()
    }

    fn leave_branch(&self, depth: u32) {
        let mut book = self.book_mut();
        let owner = book.current;
        book.bookmarks.leave_branch(owner, depth);
    }

    fn join_branches(&self, depth: u32, visit_losers: &mut dyn FnMut(WaitOp<'_>)) {
        let book = self.book_mut();
        let owner = book.current;
        if book.entries.get(owner).is_some_and(|entry| entry.flags.any(Flags::LISTENING)) {
            drop(book);
            visit_losers(WaitOp::ListEvents(&|event, since| self.book_mut().bookmarks.set(owner, depth, event, since)));
            self.book_mut().bookmarks.join_branches(owner, depth);
        }
    }

    fn shared(&self) -> &dyn Any {
        &self.core.shared
    }
}

impl<W: 'static, K: WorldKind<W>> Schedules for Scheduler<W, K> {
    type World = W;
    type Kind = K;
    type Needs = K::Needs;
}

impl<'a> Context<'a> {
    /// The scheduler that is running this coroutine, for a `#[scheduler]` parameter.
    #[inline]
    #[track_caller]
    pub fn scheduler<W, K: WorldKind<W>>(&self) -> &'a Scheduler<W, K> {
        match self.host.and_then(|host| (host as &dyn Any).downcast_ref()) {
            Some(scheduler) => scheduler,
            None => no_scheduler(type_name::<W>(), self.host.is_some()),
        }
    }
}

#[cold]
#[track_caller]
fn no_scheduler(world: &str, hosted: bool) -> ! {
    let found = if hosted { "a scheduler of another world, through `map_world`" } else { "hand or by a `Task`" };
    panic!("a coroutine with a `#[scheduler]` parameter needs a `Scheduler<{world}>`, but this one is run by {found}")
}
