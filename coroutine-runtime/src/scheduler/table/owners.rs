//! The engine's object that each group belongs to, and what the hook around resumes is told of each run.

use alloc::vec::Vec;

use super::{Table, slot_in};
use crate::scheduler::Group;
use crate::scheduler::hook::Resumption;

/// The serial number of the run that last had a turn in a slot, and what is known of it since.
pub(super) type SlotResumption = (u64, Resumption);

impl Table {
    /// The owner of an outermost group is also that of the groups inside it.
    #[inline]
    pub fn owner(&self, group: u32) -> Option<u64> {
        *self.groups.owners.get(group as usize)?
    }

    pub fn set_owner(&mut self, group: u32, owner: Option<u64>) {
        if owner != self.owner(group) {
            *slot_in(&mut self.groups.owners, group, None) = owner;
        }
    }

    /// The outermost groups that have an owner, by index.
    fn owned_roots(&self) -> impl Iterator<Item = (u32, u64)> {
        let outermost = self.all_groups().filter(|&group| self.groups.nesting.of(group).is_none());
        outermost.filter_map(|group| Some((group, self.owner(group)?)))
    }

    pub fn owned_groups(&self) -> Vec<(Group, u64)> {
        self.owned_roots().map(|(group, owner)| (self.group_id(group), owner)).collect()
    }

    /// The owners whose groups have members.
    pub fn owners_in_use(&self) -> impl Iterator<Item = u64> {
        self.owned_roots().filter(|&(group, _)| self.members(group).next().is_some()).map(|(_, owner)| owner)
    }

    /// Each place that names an owner, in a fixed order.
    pub fn owners_mut(&mut self) -> impl Iterator<Item = &mut Option<u64>> {
        let groups = self.groups.owners.iter_mut().zip(self.groups.records.iter()).filter(|(_, record)| record.exists);
        let ended = self.cleanups.iter_mut().flatten().map(|(ended, _)| &mut ended.resumption.owner);
        groups.map(|(owner, _)| owner).chain(ended)
    }

    /// What the hook is told of the run in `slot`.
    #[inline]
    pub fn resumption(&self, slot: u32) -> Resumption {
        let last = self.last_resumption(slot).unwrap_or_default();
        // A run that removes its own group is in none until it yields, but still has that owner.
        self.groups.members.of(slot).map_or(last, |group| Resumption { owner: self.owner(group), ..last })
    }

    #[inline]
    pub(super) fn last_resumption(&self, slot: u32) -> Option<Resumption> {
        let &(serial, last) = self.resumptions.get(slot as usize)?;
        (serial == self.start_of(slot).serial()).then_some(last)
    }

    #[inline]
    pub fn set_resumption(&mut self, slot: u32, resumption: Resumption) {
        let serial = self.start_of(slot).serial();
        *slot_in(&mut self.resumptions, slot, SlotResumption::default()) = (serial, resumption);
    }
}
