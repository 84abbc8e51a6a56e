//! Which groups exist, and who is in each.

use alloc::vec::Vec;
use core::mem;

use super::lists::Lists;
use super::{NONE, Table, clone_in_place};
use crate::scheduler::Group;
use crate::scheduler::id::{Key, LIMIT};

#[derive(Default)]
pub(super) struct Groups {
    pub records: Vec<GroupRecord>,
    /// Reused from the back.
    pub free: Vec<u32>,
    /// A list for each group. Node `n` stands for slot `n` and holds its group, or `NONE`.
    members: Lists<u32>,
}

clone_in_place!(Groups { records, free, members });

#[derive(Clone, Copy, Default)]
pub(super) struct GroupRecord {
    pub generation: u32,
    pub exists: bool,
    pub paused: bool,
}

impl Groups {
    pub fn is_paused(&self, group: u32) -> bool {
        self.records[group as usize].paused
    }

    pub fn enrol(&mut self, group: u32, slot: u32) {
        while self.members.len() <= slot {
            self.members.add(NONE);
        }
        self.members[slot] = group;
        self.members.open(group + 1);
        self.members.push(group, slot);
    }

    pub fn withdraw(&mut self, slot: u32) {
        if self.of(slot).is_some() {
            self.members[slot] = NONE;
            self.members.unlink(slot);
        }
    }

    #[inline]
    pub fn of(&self, slot: u32) -> Option<u32> {
        self.members.get(slot).copied().filter(|&group| group != NONE)
    }
}

impl Table {
    pub fn add_group(&mut self) -> Group {
        let Groups { records, free, .. } = &mut self.groups;
        let group = free.pop().unwrap_or_else(|| {
            assert!(records.len() < LIMIT as usize, "a scheduler holds at most {LIMIT} groups: remove old ones");
            records.push(GroupRecord::default());
            records.len() as u32 - 1
        });
        records[group as usize].exists = true;
        self.group_id(group)
    }

    /// Makes the group's id stale, so that nothing more joins. [`recycle_group`](Self::recycle_group) follows once it
    /// is empty.
    pub fn close_group(&mut self, group: u32) {
        let record = &mut self.groups.records[group as usize];
        *record = GroupRecord { generation: record.generation + 1, ..GroupRecord::default() };
    }

    pub fn recycle_group(&mut self, group: u32) {
        // A member that is executing outlives the group until its next yield.
        self.groups.members.drain(group, |members, slot| members[slot] = NONE);
        if self.groups.records[group as usize].generation < LIMIT {
            self.groups.free.push(group);
        }
    }

    pub(super) fn group_id(&self, group: u32) -> Group {
        Group(Key::new(self.tag, self.groups.records[group as usize].generation, group))
    }

    /// The index that `group` names, unless it is stale or another scheduler's.
    #[inline]
    pub fn find_group(&self, group: Group) -> Option<u32> {
        let index = group.0.slot();
        (self.groups.records.get(index as usize)?.exists && self.group_id(index) == group).then_some(index)
    }

    pub fn group_of(&self, slot: u32) -> Option<Group> {
        let group = self.groups.of(slot)?;
        self.groups.records[group as usize].exists.then(|| self.group_id(group))
    }

    pub fn members(&self, group: u32) -> impl Iterator<Item = u32> {
        self.groups.members.iter(group)
    }

    /// Whether a group exists, and has no member and no pause.
    #[cfg(feature = "fsm")]
    #[inline]
    pub fn is_blank(&self, group: Group) -> bool {
        self.find_group(group)
            .is_some_and(|group| !self.groups.is_paused(group) && self.groups.members.first(group).is_none())
    }

    /// Sets the pause that new members get, and tells whether it changed. The caller goes on to the present members.
    pub fn set_group_pause(&mut self, group: u32, on: bool) -> bool {
        mem::replace(&mut self.groups.records[group as usize].paused, on) != on
    }
}
