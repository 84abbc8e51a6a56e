//! Waiting for the end of a run or for an event. Both wake their waiters when an update pass begins.

use super::{Book, Flags};
use crate::scheduler::Outcome;

/// The list of joins whose news is yet to wake their owner. The joins on slot `n` are list `n + 1`.
pub const ANSWERED: u32 = 0;

/// What a wait on an id has learnt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Unknown,
    /// The run has ended, and no update pass has begun since.
    Early(Outcome),
    Ready(Outcome),
}

impl Book {
    /// Subscribes the executing coroutine to the end of the run in `target`.
    pub fn join(&mut self, target: u32) -> Option<u32> {
        let owner = self.executing()?;
        self.entries[owner].flags.set(Flags::LISTENING, true);
        Some(self.joins.add(owner, target + 1, Answer::Unknown))
    }

    /// Keeps `owner` subscribed to the events of `channel`, once, however many of its branches wait for them.
    pub fn listen(&mut self, owner: u32, channel: u32) {
        let ticket = self.listeners.tickets(owner).find(|&ticket| self.listeners.lists[ticket].news == channel);
        match ticket {
            Some(ticket) => _ = self.listeners.renew(owner, ticket),
            None => _ = self.listeners.add(owner, channel, channel),
        }
        self.entries[owner].flags.set(Flags::LISTENING, true);
    }

    #[inline(always)]
    pub(super) fn answer_joins(&mut self, target: u32, outcome: Outcome) {
        if self.joins.lists.first(target + 1).is_some() {
            self.answer_each_join(target, outcome);
        }
    }

    #[cold]
    fn answer_each_join(&mut self, target: u32, outcome: Outcome) {
        self.joins.lists.drain(target + 1, |joins, ticket| {
            joins[ticket].news = Answer::Early(outcome);
            joins.push(ANSWERED, ticket);
        });
    }

    /// Has a coroutine woken again for the answers that came while it was paused.
    pub fn repeat_answers(&mut self, slot: u32) {
        self.joins.for_owner(slot, |joins, ticket| {
            if joins[ticket].news != Answer::Unknown && !joins.is_linked(ticket) {
                joins.push(ANSWERED, ticket);
            }
        });
    }

    pub(super) fn summon_answered(&mut self) {
        while let Some(ticket) = self.joins.lists.first(ANSWERED) {
            self.joins.lists.unlink(ticket);
            let join = &mut self.joins.lists[ticket];
            if let Answer::Early(outcome) = join.news {
                join.news = Answer::Ready(outcome);
            }
            let owner = join.owner;
            self.summon(owner);
        }
    }

    /// Adds the listeners of `channel` to the update pass that is about to begin.
    pub fn summon_listeners(&mut self, channel: u32) {
        let mut next = self.listeners.lists.first(channel);
        while let Some(ticket) = next {
            self.summon(self.listeners.lists[ticket].owner);
            next = self.listeners.lists.next(ticket);
        }
    }

    pub fn sweep_subscriptions(&mut self, slot: u32, keep_renewed: bool) {
        let listening = self.joins.sweep(slot, keep_renewed) | self.listeners.sweep(slot, keep_renewed);
        self.entries[slot].flags.set(Flags::LISTENING, listening);
        self.bookmarks.forget(slot);
    }
}
