//! Who waits for which signal: the end of a run, or an event.
//!
//! A stopped branch cannot reach the scheduler to cancel its subscription. So a coroutine renews the ones it still
//! wants each time it is resumed, and the rest are swept when it suspends.

use alloc::vec::Vec;
use core::iter::successors;
use core::mem;

use super::lists::Lists;
use super::{NONE, clone_in_place, slot_in};

/// Subscriptions, named by ticket. Each lies in the list of its source, and on a chain from its owner.
pub struct Subscriptions<T> {
    pub lists: Lists<Subscription<T>>,
    /// By slot.
    chains: Vec<Chain>,
    first_free: u32,
}

clone_in_place!(Subscriptions<T> { lists, chains, first_free });

#[derive(Clone, Copy)]
pub struct Subscription<T> {
    /// The slot that waits, or `NONE` if this ticket is free.
    pub owner: u32,
    pub payload: T,
    renewed: bool,
    /// The next of the same owner, or the next free one.
    sibling: u32,
}

/// The subscriptions of one owner.
#[derive(Clone, Copy)]
struct Chain {
    first: u32,
    /// How many more may be added before a sweep is due. A sweep allows half of those that it keeps, so it takes
    /// constant time for each one added.
    allowance: u32,
}

impl Chain {
    const EMPTY: Self = Self { first: NONE, allowance: 16 };
}

impl<T> Default for Subscriptions<T> {
    fn default() -> Self {
        Self { lists: Lists::default(), chains: Vec::new(), first_free: NONE }
    }
}

impl<T: Copy> Subscriptions<T> {
    pub fn add(&mut self, owner: u32, source: u32, payload: T) -> u32 {
        let chain = slot_in(&mut self.chains, owner, Chain::EMPTY);
        let subscription = Subscription { owner, payload, renewed: true, sibling: chain.first };
        chain.allowance = chain.allowance.saturating_sub(1);
        chain.first = match self.first_free {
            NONE => self.lists.add(subscription),
            ticket => {
                self.first_free = mem::replace(&mut self.lists[ticket], subscription).sibling;
                ticket
            }
        };
        self.lists.open(source + 1);
        self.lists.push(source, chain.first);
        chain.first
    }

    /// Keeps a subscription through the next sweep. `None` if the ticket is not the owner's.
    pub fn renew(&mut self, owner: u32, ticket: u32) -> Option<&mut T> {
        let subscription = self.lists.get_mut(ticket).filter(|subscription| subscription.owner == owner)?;
        subscription.renewed = true;
        Some(&mut subscription.payload)
    }

    fn chain(&self, owner: u32) -> Chain {
        self.chains.get(owner as usize).copied().unwrap_or(Chain::EMPTY)
    }

    pub fn tickets(&self, owner: u32) -> impl Iterator<Item = u32> {
        let follow = |ticket: u32| (ticket != NONE).then_some(ticket);
        successors(follow(self.chain(owner).first), move |&ticket| follow(self.lists[ticket].sibling))
    }

    pub fn payloads(&self, owner: u32) -> impl Iterator<Item = T> {
        self.tickets(owner).map(|ticket| self.lists[ticket].payload)
    }

    /// Hands `each` the ticket of every subscription that `owner` has.
    pub fn for_owner(&mut self, owner: u32, mut each: impl FnMut(&mut Lists<Subscription<T>>, u32)) {
        let mut ticket = self.chain(owner).first;
        while ticket != NONE {
            each(&mut self.lists, ticket);
            ticket = self.lists[ticket].sibling;
        }
    }

    /// Whether `owner` has added so many since its last sweep that the next must not be put off.
    pub fn is_due_a_sweep(&self, owner: u32) -> bool {
        self.chain(owner).allowance == 0
    }

    /// Frees the owner's subscriptions, except the renewed ones if `keep_renewed`. Tells whether any is left.
    pub fn sweep(&mut self, owner: u32, keep_renewed: bool) -> bool {
        let Some(chain) = self.chains.get_mut(owner as usize) else { return false };
        let (mut ticket, mut kept) = (mem::replace(chain, Chain::EMPTY).first, 0);
        while let Some(subscription) = self.lists.get_mut(ticket) {
            let next = subscription.sibling;
            if mem::take(&mut subscription.renewed) && keep_renewed {
                subscription.sibling = mem::replace(&mut chain.first, ticket);
                kept += 1;
            } else {
                subscription.owner = NONE;
                subscription.sibling = mem::replace(&mut self.first_free, ticket);
                self.lists.unlink(ticket);
            }
            ticket = next;
        }
        chain.allowance += kept / 2;
        kept > 0
    }
}
