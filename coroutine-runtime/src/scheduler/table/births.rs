//! In which epoch each group, and each coroutine that has been claimed, got its id. See `scheduler/claim.rs`.

#[cfg(feature = "serde")]
use alloc::vec::Vec;

use super::{Table, slot_in};
use crate::scheduler::Recipient;
use crate::scheduler::claim::Epoch;

/// The generation of the coroutine in a slot, and its birth.
pub(super) type SlotBirth = Option<(u32, Epoch)>;

impl Table {
    /// `None` if `id` names nothing, or a coroutine that has not been claimed.
    pub fn birth(&self, id: Recipient) -> Option<Epoch> {
        match id {
            Recipient::Group(group) => Some(self.groups.records[self.find_group(group)?].birth),
            Recipient::Coroutine(id) => self.birth_in(self.find(id)?),
        }
    }

    pub(super) fn birth_in(&self, slot: u32) -> Option<Epoch> {
        let (generation, birth) = (*self.births.get(slot as usize)?)?;
        (generation == self.entries[slot].generation()).then_some(birth)
    }

    /// Does nothing if `id` names nothing.
    pub fn set_birth(&mut self, id: Recipient, birth: Epoch) {
        match id {
            Recipient::Group(group) => {
                self.find_group(group).inspect(|&group| self.groups.records[group].birth = birth)
            }
            Recipient::Coroutine(id) => self.find(id).inspect(|&slot| {
                *slot_in(&mut self.births, slot, None) = Some((self.entries[slot].generation(), birth));
            }),
        };
    }

    /// The birth of each coroutine that has one, and of each group that is older than `now`.
    #[cfg(feature = "serde")]
    pub fn births(&self, now: Epoch) -> Vec<(Recipient, Epoch)> {
        let groups = self.all_groups().map(|group| (self.group_id(group), self.groups.records[group].birth));
        let groups = groups.filter(|&(_, birth)| birth != now).map(|(group, birth)| (group.into(), birth));
        self.used_slots().filter_map(|slot| Some((self.id(slot).into(), self.birth_in(slot)?))).chain(groups).collect()
    }

    /// Undoes a load's new births, given what [`births`](Self::births) gave for the epoch `then`.
    #[cfg(feature = "serde")]
    pub fn set_births(&mut self, then: Epoch, births: &[(Recipient, Epoch)]) {
        self.groups.records.iter_mut().for_each(|record| record.birth = then);
        births.iter().for_each(|&(id, birth)| self.set_birth(id, birth));
    }
}
