//! Which groups exist, and who is in each.

use alloc::vec::Vec;

use super::lists::Lists;
use super::{NONE, clone_in_place};
use crate::scheduler::id::{Key, LIMIT};

#[derive(Default)]
pub struct Groups {
    pub records: Vec<GroupRecord>,
    /// Reused from the back.
    pub free: Vec<u32>,
    /// A list for each group. Node `n` stands for slot `n` and holds its group, or `NONE`.
    members: Lists<u32>,
}

clone_in_place!(Groups { records, free, members });

#[derive(Clone, Copy, Default)]
pub struct GroupRecord {
    pub generation: u32,
    pub exists: bool,
    pub paused: bool,
    #[cfg(feature = "fsm")]
    pub result: Option<crate::scheduler::group_result::GroupResult>,
}

impl Groups {
    pub fn add(&mut self) -> u32 {
        let group = self.free.pop().unwrap_or_else(|| {
            assert!(self.records.len() < LIMIT as usize, "a scheduler holds at most {LIMIT} groups: remove old ones");
            self.records.push(GroupRecord::default());
            self.records.len() as u32 - 1
        });
        self.records[group as usize].exists = true;
        group
    }

    /// Makes the group's id stale, so that nothing more joins. [`recycle`](Self::recycle) follows once it is empty.
    pub fn close(&mut self, group: u32) {
        let record = &mut self.records[group as usize];
        *record = GroupRecord { generation: record.generation + 1, ..GroupRecord::default() };
    }

    pub fn recycle(&mut self, group: u32) {
        // A member that is executing outlives the group until its next yield.
        self.members.drain(group, |members, slot| members[slot] = NONE);
        if self.records[group as usize].generation < LIMIT {
            self.free.push(group);
        }
    }

    pub fn key(&self, tag: u16, group: u32) -> Key {
        Key::new(tag, self.records[group as usize].generation, group)
    }

    pub fn find(&self, tag: u16, key: Key) -> Option<u32> {
        let record = self.records.get(key.slot() as usize)?;
        (record.exists && record.generation == key.generation() && key.tag() == tag).then_some(key.slot())
    }

    pub fn enrol(&mut self, group: u32, slot: u32) {
        while self.members.len() <= slot {
            self.members.add(NONE);
        }
        self.members[slot] = group;
        self.members.open(group + 1);
        self.members.push(group, slot);
    }

    #[inline]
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

    pub fn members(&self, group: u32) -> impl Iterator<Item = u32> {
        self.members.iter(group)
    }
}
