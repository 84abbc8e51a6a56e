//! Who waits for which signal: the end of a run, or an event.
//!
//! A stopped branch cannot reach the scheduler to cancel its subscription. So a coroutine renews the ones it still
//! wants each time it is resumed, and the rest are swept when it suspends.

use alloc::vec::Vec;
use core::iter::successors;

use super::lists::Lists;
use super::{NONE, clone_in_place, slot_in};

/// Subscriptions, named by ticket. Each lies in the list of its source, and on a chain from its owner.
pub struct Subscriptions<T> {
    pub lists: Lists<Subscription<T>>,
    first_of_owner: Vec<u32>,
    first_free: u32,
}

clone_in_place!(Subscriptions<T> { lists, first_of_owner, first_free });

#[derive(Clone, Copy)]
pub struct Subscription<T> {
    /// The slot that waits, or `NONE` if this ticket is free.
    pub owner: u32,
    pub news: T,
    renewed: bool,
    /// The next of the same owner, or the next free one.
    sibling: u32,
}

impl<T> Default for Subscriptions<T> {
    fn default() -> Self {
        Self { lists: Lists::default(), first_of_owner: Vec::new(), first_free: NONE }
    }
}

impl<T: Copy> Subscriptions<T> {
    pub fn add(&mut self, owner: u32, source: u32, news: T) -> u32 {
        let first = slot_in(&mut self.first_of_owner, owner);
        let subscription = Subscription { owner, news, renewed: true, sibling: *first };
        *first = match self.first_free {
            NONE => self.lists.add(subscription),
            ticket => {
                self.first_free = core::mem::replace(&mut self.lists[ticket], subscription).sibling;
                ticket
            }
        };
        self.lists.open(source + 1);
        self.lists.push(source, *first);
        *first
    }

    /// Keeps a subscription through the next sweep. `None` if the ticket is not the owner's.
    pub fn renew(&mut self, owner: u32, ticket: u32) -> Option<T> {
        let (subscription, _) = self.lists.visit(ticket).filter(|(subscription, _)| subscription.owner == owner)?;
        subscription.renewed = true;
        Some(subscription.news)
    }

    pub fn tickets(&self, owner: u32) -> impl Iterator<Item = u32> {
        let follow = |&ticket: &u32| (ticket != NONE).then_some(ticket);
        let first = self.first_of_owner.get(owner as usize).and_then(follow);
        successors(first, move |&ticket| follow(&self.lists[ticket].sibling))
    }

    /// Hands `each` the ticket of every subscription that `owner` has.
    pub fn for_owner(&mut self, owner: u32, mut each: impl FnMut(&mut Lists<Subscription<T>>, u32)) {
        let mut ticket = self.first_of_owner.get(owner as usize).copied().unwrap_or(NONE);
        while ticket != NONE {
            each(&mut self.lists, ticket);
            ticket = self.lists[ticket].sibling;
        }
    }

    /// Frees the owner's subscriptions, except the renewed ones if `keep_renewed`. Tells whether any is left.
    pub fn sweep(&mut self, owner: u32, keep_renewed: bool) -> bool {
        let Some(first) = self.first_of_owner.get_mut(owner as usize) else { return false };
        let mut ticket = core::mem::replace(first, NONE);
        while let Some((subscription, _)) = self.lists.visit(ticket) {
            let next = subscription.sibling;
            if core::mem::take(&mut subscription.renewed) && keep_renewed {
                subscription.sibling = core::mem::replace(first, ticket);
            } else {
                subscription.owner = NONE;
                subscription.sibling = core::mem::replace(&mut self.first_free, ticket);
                self.lists.unlink(ticket);
            }
            ticket = next;
        }
        *first != NONE
    }
}
