//! The steps of a pass, a yield or a continue that concern waits on ids, events and mail.
//!
//! They are reached through a pointer that the first such wait sets, so a program with none does not link them.

use super::entry::Flags;
use super::{SharedTable, Table};
use crate::protocol::{EventKind, WaitOp};

/// Until a table has had a subscription or a bookmark, none of these would do anything.
pub trait Waking: Sync {
    /// Adds those whose event, answer or mail has come to the update pass that is about to begin.
    fn wake(&self, table: &mut Table, events: &[EventKind]);

    /// Has a run woken again for the answers and the mail that came while it was paused.
    fn repeat(&self, table: &mut Table, slot: u32);

    /// Frees the subscriptions of a run, except the renewed ones if `keep_renewed`. Tells whether any is left.
    fn sweep(&self, table: &mut Table, slot: u32, keep_renewed: bool) -> bool;

    /// As [`Host::leave_branch`](crate::protocol::Host::leave_branch).
    fn leave_branch(&self, table: &SharedTable, depth: u32);

    /// As [`Host::join_branches`](crate::protocol::Host::join_branches).
    fn join_branches(&self, table: &SharedTable, depth: u32, visit_losers: &mut dyn FnMut(WaitOp<'_>));
}

struct Steps;

impl Waking for Steps {
    fn wake(&self, table: &mut Table, events: &[EventKind]) {
        table.wake_subscribers(events);
        table.wake_receivers();
    }

    fn repeat(&self, table: &mut Table, slot: u32) {
        table.signals.repeat_answers(slot);
        table.mail.repeat_arrivals(slot);
    }

    fn sweep(&self, Table { signals, mail, .. }: &mut Table, slot: u32, keep_renewed: bool) -> bool {
        let hears_signals = signals.joins.sweep(slot, keep_renewed) | signals.listeners.sweep(slot, keep_renewed);
        hears_signals | mail.receivers.sweep(slot, keep_renewed)
    }

    fn leave_branch(&self, table: &SharedTable, depth: u32) {
        table.write().update_bookmarks(|bookmarks, owner| bookmarks.leave_branch(owner, depth));
    }

    fn join_branches(&self, table: &SharedTable, depth: u32, visit_losers: &mut dyn FnMut(WaitOp<'_>)) {
        visit_losers(WaitOp::ListEvents(&|event, since| {
            table.write().update_bookmarks(|bookmarks, owner| bookmarks.set(owner, depth, event, since));
        }));
        table.write().update_bookmarks(|bookmarks, owner| bookmarks.join_branches(owner, depth));
        // No sweep follows a resume that has skipped branches, and a lost wait must wake nobody.
        if table.read().has_skipped_branches() {
            visit_losers(WaitOp::ListJoins(&|ticket| table.write().cancel_join(*ticket)));
        }
    }
}

impl Table {
    /// Comes before each new subscription or bookmark of `owner`.
    #[inline]
    pub(super) fn mark_listening(&mut self, owner: u32) {
        self.waking = Some(&Steps);
        self.entries[owner].set(Flags::LISTENING, true);
    }

    /// The steps, if the executing coroutine may have subscriptions or bookmarks.
    pub fn waking_if_listening(&self) -> Option<&'static dyn Waking> {
        self.waking.filter(|_| self.executing_has(Flags::LISTENING))
    }

    /// Frees the subscriptions of a run that has yielded or ended. If it `may_wait` for them, only those that it has
    /// given up.
    pub(super) fn sweep_subscriptions(&mut self, slot: u32, may_wait: bool) {
        let keeps_all = may_wait && self.entries[slot].has(Flags::SKIPPED_BRANCHES);
        let listens = keeps_all || self.waking.is_some_and(|waking| waking.sweep(self, slot, may_wait));
        let entry = &mut self.entries[slot];
        entry.set(Flags::LISTENING, listens);
        entry.set(Flags::SKIPPED_BRANCHES, false);
        self.signals.bookmarks.forget(slot);
    }
}
