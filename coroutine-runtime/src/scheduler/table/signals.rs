//! Waiting for the end of a run or for an event. Both wake their waiters when an update pass begins.

use alloc::vec::Vec;
use core::any::TypeId;
use core::ops::Range;
use core::task::Poll;

use super::bookmarks::Bookmarks;
use super::entry::{Flags, Life};
use super::mail::MAIL_BIT;
use super::subscriptions::Subscriptions;
use super::{Table, clone_in_place, sort_pairs};
use crate::protocol::EventKind;
use crate::scheduler::{CoroutineId, Outcome};
use crate::time::Pass;

/// The list of joins whose answer is yet to wake their owner. The joins on slot `n` are list `n + 1`.
pub(super) const ANSWERED: u32 = 0;

/// How many lists the listeners to one type of topic are spread over. Lists are never freed, so each key cannot have
/// one.
const LISTS_PER_TYPE: u64 = 4096;

/// A type of event, and one of its lists.
type ListName = (TypeId, u64);

fn list_name(event: EventKind) -> ListName {
    (event.type_id, event.key % LISTS_PER_TYPE)
}

#[derive(Default)]
pub(super) struct Signals {
    pub joins: Subscriptions<Join>,
    /// Each holds the kind of its event, and the list for that.
    pub listeners: Subscriptions<(EventKind, u32)>,
    /// Sorted. The lists of listeners.
    listener_lists: Vec<(ListName, u32)>,
    pub bookmarks: Bookmarks,
    /// Sorted. The owner and the [`Join::path`] of each answer that this update pass delivers in a long list.
    answered_paths: Vec<(u64, u64)>,
    /// The bits of the types of event that this update pass delivers.
    published_bits: u64,
    /// How many events have been emitted, which numbers the next.
    pub emitted: u64,
    /// Whether there are events for the next update pass.
    pub has_events: bool,
}

clone_in_place!(Signals {
    joins,
    listeners,
    listener_lists,
    bookmarks,
    answered_paths,
    published_bits,
    emitted,
    has_events
});

/// One wait on an id.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub answer: Answer,
    /// The [`Context::path`](crate::protocol::Context::path) of the wait.
    pub path: u64,
}

/// What a wait on an id has learnt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Answer {
    Unknown,
    /// The run has ended, and no update pass has begun since.
    Early(Outcome),
    Ready(Outcome),
}

impl Answer {
    pub fn outcome(self) -> Option<Outcome> {
        if let Self::Early(outcome) | Self::Ready(outcome) = self { Some(outcome) } else { None }
    }

    /// An update pass begins.
    pub fn deliver(&mut self) {
        if let Self::Early(outcome) = *self {
            *self = Self::Ready(outcome);
        }
    }
}

/// The bit that stands for a type of event, by its list of listeners.
fn bit_of(list: u32) -> u64 {
    1 << (list % u64::BITS)
}

impl Signals {
    /// Whether the next update pass has anybody to wake.
    #[inline]
    pub fn are_pending(&self) -> bool {
        self.has_events || self.joins.lists.first(ANSWERED).is_some()
    }

    #[inline]
    pub fn end_pass(&mut self) {
        self.answered_paths.clear();
        self.published_bits = 0;
    }

    /// Whether anybody waits for the end of `target`.
    #[inline(always)]
    pub fn has_joins(&self, target: u32) -> bool {
        self.joins.lists.first(target + 1).is_some()
    }

    pub fn answer_joins(&mut self, target: u32, outcome: Outcome) {
        self.joins.lists.drain(target + 1, |joins, ticket| {
            joins[ticket].payload.answer = Answer::Early(outcome);
            joins.push(ANSWERED, ticket);
        });
    }

    /// Has a coroutine woken again for the answers that came while it was paused.
    pub fn repeat_answers(&mut self, slot: u32) {
        self.joins.for_owner(slot, |joins, ticket| {
            if joins[ticket].payload.answer != Answer::Unknown && !joins.is_linked(ticket) {
                joins.push(ANSWERED, ticket);
            }
        });
    }

    fn find_listeners(&self, event: EventKind) -> Result<u32, usize> {
        let found = self.listener_lists.binary_search_by_key(&list_name(event), |&(name, _)| name);
        found.map(|index| self.listener_lists[index].1)
    }
}

impl Table {
    /// Polls a wait of the executing coroutine for the end of `target`. `ticket` names its subscription once it has
    /// one. An `Err` is why the coroutine fails.
    pub fn poll_join(
        &mut self,
        target: CoroutineId,
        ticket: &mut Option<u32>,
        path: u64,
        pass: Pass,
    ) -> Result<Poll<Outcome>, &'static str> {
        let owner = self.executing();
        if let Some(join) = owner.zip(*ticket).and_then(|(owner, ticket)| self.signals.joins.renew(owner, ticket)) {
            join.path = path;
            return Ok(match join.answer {
                Answer::Ready(outcome) if pass == Pass::Update => Poll::Ready(outcome),
                _ => Poll::Pending,
            });
        }
        let Some(target) = self.find(target) else { return Ok(Poll::Ready(Outcome::Gone)) };
        if Some(target) == owner {
            return Err("it waited on its own id, and so would have waited for ever");
        }
        if let Life::Ended(outcome) = self.entries[target].life() {
            return Ok(Poll::Ready(outcome));
        }
        *ticket = owner.map(|owner| self.join(owner, target + 1, Join { answer: Answer::Unknown, path }));
        Ok(Poll::Pending)
    }

    pub(super) fn join(&mut self, owner: u32, list: u32, join: Join) -> u32 {
        self.mark_listening(owner);
        self.signals.joins.add(owner, list, join)
    }

    /// Gives an event its number, and notes that the next update pass has to publish it.
    #[inline]
    pub fn number_event(&mut self) -> u64 {
        let number = self.signals.emitted;
        (self.signals.emitted, self.signals.has_events) = (number.saturating_add(1), true);
        number
    }

    /// Whether an event has been emitted since the last update pass began.
    #[inline]
    pub fn has_pending_events(&self) -> bool {
        self.signals.has_events
    }

    /// The number of the first event that a new wait of `owner` may hear.
    pub fn first_audible_event(&self, owner: u32, event: EventKind) -> u64 {
        self.signals.bookmarks.get(owner, event).unwrap_or(self.signals.emitted)
    }

    /// Whether the running pass has events, and `owner` is not paused.
    #[inline]
    pub fn may_hear_events(&self, owner: u32) -> bool {
        self.progress.has_events && !self.entries[owner].has(Flags::PAUSED)
    }

    /// Keeps `owner` subscribed to a kind of event, once, however many of its branches wait for it. Returns its bit.
    pub fn listen(&mut self, owner: u32, event: EventKind) -> u64 {
        self.mark_listening(owner);
        let signals = &mut self.signals;
        let ticket =
            signals.listeners.tickets(owner).find(|&ticket| signals.listeners.lists[ticket].payload.0 == event);
        if let Some(&mut (_, list)) = ticket.and_then(|ticket| signals.listeners.renew(owner, ticket)) {
            return bit_of(list);
        }
        let list = signals.find_listeners(event).unwrap_or_else(|index| {
            signals.listener_lists.insert(index, (list_name(event), signals.listener_lists.len() as u32));
            signals.listener_lists[index].1
        });
        signals.listeners.add(owner, list, (event, list));
        bit_of(list)
    }

    /// Whether any coroutine is subscribed to `event`. One that is not cannot come to hear what is emitted now.
    pub fn has_listeners(&self, event: EventKind) -> bool {
        let lists = &self.signals.listeners.lists;
        self.signals.find_listeners(event).is_ok_and(|list| lists.iter(list).any(|at| lists[at].payload.0 == event))
    }

    pub(super) fn executing_has(&self, flags: Flags) -> bool {
        self.executing().is_some_and(|owner| self.entries[owner].has(flags))
    }

    /// Lends the bookmarks, with the slot of the executing coroutine.
    pub fn update_bookmarks(&mut self, update: impl FnOnce(&mut Bookmarks, u32)) {
        if let Some(owner) = self.executing() {
            self.mark_listening(owner);
            update(&mut self.signals.bookmarks, owner);
        }
    }

    /// As [`Host::skip_branches`](crate::protocol::Host::skip_branches).
    pub fn skip_branches(&mut self, paths: Range<u64>, answered: &mut dyn FnMut(u64)) -> Option<u64> {
        let owner = self.executing().filter(|&owner| !self.signals.joins.is_due_a_sweep(owner))?;
        self.entries[owner].set(Flags::SKIPPED_BRANCHES.union(Flags::LISTENING), true);
        let answers = &self.signals.answered_paths;
        let index_of = |path| answers.partition_point(|&answer| answer < (owner.into(), path));
        answers[index_of(paths.start)..index_of(paths.end)].iter().for_each(|&(_, path)| answered(path));
        Some(self.signals.published_bits | if self.mail.len(owner) > 0 { MAIL_BIT } else { 0 })
    }

    pub fn has_skipped_branches(&self) -> bool {
        self.executing_has(Flags::SKIPPED_BRANCHES)
    }

    /// Makes sure that a join wakes nobody. The next sweep frees it.
    pub fn cancel_join(&mut self, ticket: u32) {
        self.signals.joins.lists[ticket].payload.answer = Answer::Unknown;
        self.signals.joins.lists.unlink(ticket);
    }

    /// Adds the waiters for `events`, and those whose joins are answered, to the update pass that is about to begin.
    pub(super) fn wake_subscribers(&mut self, events: &[EventKind]) {
        for &event in events {
            let list = self.signals.find_listeners(event).ok();
            self.signals.published_bits |= list.map_or(0, bit_of);
            let mut next = list.and_then(|list| self.signals.listeners.lists.first(list));
            while let Some(ticket) = next {
                let listener = self.signals.listeners.lists[ticket];
                if listener.payload.0 == event {
                    self.wake(listener.owner);
                }
                next = self.signals.listeners.lists.next(ticket);
            }
        }
        while let Some(ticket) = self.signals.joins.lists.first(ANSWERED) {
            self.signals.joins.lists.unlink(ticket);
            let subscription = &mut self.signals.joins.lists[ticket];
            let (owner, join) = (subscription.owner, &mut subscription.payload);
            join.answer.deliver();
            self.signals.answered_paths.extend((join.path > 0).then_some((owner.into(), join.path)));
            self.wake(owner);
        }
        sort_pairs(&mut self.signals.answered_paths);
    }
}
