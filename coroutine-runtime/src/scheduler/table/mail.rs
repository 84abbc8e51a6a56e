//! How many values each mailbox holds, and who waits for one. The values themselves are the user's, and lie elsewhere.

use alloc::vec::Vec;
use core::any::TypeId;

use super::subscriptions::Subscriptions;
use super::{Table, clone_in_place, slot_in};
use crate::time::Pass;

/// The list of the waits that have a value to take, and have yet to wake their owner.
const ARRIVED: u32 = 0;

/// The [bit](crate::protocol::Context::listens) of every wait for mail.
pub(super) const MAIL_BIT: u64 = 1 << 63;

#[derive(Default)]
pub(super) struct Mail {
    /// By slot, as far as the last that has been sent anything.
    lens: Vec<u32>,
    /// Each holds the type that it waits for, and whether a value of that has arrived.
    pub receivers: Subscriptions<(TypeId, bool)>,
}

clone_in_place!(Mail { lens, receivers });

impl Mail {
    #[inline(always)]
    pub fn len(&self, slot: u32) -> u32 {
        self.lens.get(slot as usize).copied().unwrap_or(0)
    }

    /// Each slot that has mail, and how much.
    pub fn lens(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.lens.iter().copied()).filter(|&(_, len)| len > 0)
    }

    /// Whether the next update pass has anybody to wake.
    #[inline]
    pub fn has_arrivals(&self) -> bool {
        self.receivers.lists.first(ARRIVED).is_some()
    }

    /// Has a coroutine woken again for what came while it was paused.
    pub fn repeat_arrivals(&mut self, slot: u32) {
        self.receivers.for_owner(slot, |receivers, ticket| {
            if receivers[ticket].payload.1 && !receivers.is_linked(ticket) {
                receivers.push(ARRIVED, ticket);
            }
        });
    }

    fn ticket_for(&self, slot: u32, kind: TypeId) -> Option<u32> {
        self.receivers.tickets(slot).find(|&ticket| self.receivers.lists[ticket].payload.0 == kind)
    }

    fn set_arrived(&mut self, ticket: u32, has_arrived: bool) {
        let lists = &mut self.receivers.lists;
        lists[ticket].payload.1 = has_arrived;
        lists.unlink(ticket);
        if has_arrived {
            lists.push(ARRIVED, ticket);
        }
    }
}

impl Table {
    #[inline]
    pub fn mailbox_len(&self, slot: u32) -> usize {
        self.mail.len(slot) as usize
    }

    /// Counts a value of the type `kind`. If its coroutine waits for one, that has its next turn in an update pass.
    pub fn note_sent(&mut self, slot: u32, kind: TypeId) {
        *slot_in(&mut self.mail.lens, slot, 0) += 1;
        let Some(ticket) = self.mail.ticket_for(slot, kind) else { return };
        self.mail.set_arrived(ticket, true);
        if self.progress.pass == Pass::Update && self.is_asleep(slot) && self.lies_ahead(slot) {
            self.unfile(slot);
            self.rejoin_pass(slot);
        }
    }

    /// Whether a wait of `slot` for the type `kind` has a value to take.
    pub fn has_arrived(&self, slot: u32, kind: TypeId) -> bool {
        self.mail.ticket_for(slot, kind).is_some_and(|ticket| self.mail.receivers.lists[ticket].payload.1)
    }

    /// Counts a value as taken. Other branches may wait for its type, and `has_more` says whether any is left for them.
    pub fn note_received(&mut self, slot: u32, kind: TypeId, has_more: bool) {
        self.mail.lens[slot as usize] -= 1;
        if let Some(ticket) = self.mail.ticket_for(slot, kind) {
            self.mail.set_arrived(ticket, has_more);
        }
    }

    /// Gives `slot` the count and the waits of `old_slot` in another table.
    pub(super) fn copy_mail(&mut self, slot: u32, old: &Self, old_slot: u32) {
        if let len @ 1.. = old.mail.len(old_slot) {
            *slot_in(&mut self.mail.lens, slot, 0) = len;
        }
        for (kind, has_arrived) in old.mail.receivers.payloads(old_slot) {
            self.await_mail(slot, kind, has_arrived);
        }
    }

    /// Counts a mailbox as empty, and tells whether it was not.
    #[inline]
    pub fn note_emptied(&mut self, slot: u32) -> bool {
        self.mail.lens.get_mut(slot as usize).is_some_and(|len| core::mem::take(len) > 0)
    }

    /// Keeps `owner` waiting for a value of the type `kind`, once, however many of its branches do. Returns the bit
    /// of such a wait.
    pub fn await_mail(&mut self, owner: u32, kind: TypeId, has_arrived: bool) -> u64 {
        self.mark_listening(owner);
        let mail = &mut self.mail;
        let ticket = mail.ticket_for(owner, kind).unwrap_or_else(|| mail.receivers.add(owner, ARRIVED, (kind, false)));
        mail.receivers.renew(owner, ticket);
        mail.set_arrived(ticket, has_arrived);
        MAIL_BIT
    }

    /// Adds those whose mail has come to the update pass that is about to begin.
    pub(super) fn wake_receivers(&mut self) {
        while let Some(ticket) = self.mail.receivers.lists.first(ARRIVED) {
            self.mail.receivers.lists.unlink(ticket);
            self.wake(self.mail.receivers.lists[ticket].owner);
        }
    }
}
