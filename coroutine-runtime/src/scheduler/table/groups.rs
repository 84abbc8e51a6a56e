//! Which groups exist, how they nest, who is in each, and which are frozen.

use alloc::vec::Vec;
use core::iter::successors;

use super::index_vec::IndexVec;
use super::keys::Keys;
use super::lists::Lists;
use super::{NONE, Table, clone_in_place, slot_in};
use crate::scheduler::Group;
use crate::scheduler::claim::Epoch;
use crate::scheduler::id::{Key, LIMIT};
use crate::time::GroupClock;

#[derive(Default)]
pub(super) struct Groups {
    pub records: IndexVec<GroupRecord>,
    /// Reused from the back.
    pub free: Vec<u32>,
    pub keys: Keys,
    /// Which group each slot is in.
    pub members: Membership,
    /// Which group each group is in.
    pub nesting: Membership,
    /// By group, as far as the last that has a clock of its own. The others keep the scheduler's time.
    pub clocks: Vec<Option<GroupClock>>,
    /// By group, as far as the last that has had an owner.
    pub owners: Vec<Option<u64>>,
    #[cfg(feature = "fsm")]
    pub results: super::results::Results,
}

clone_in_place!(Groups {
    records,
    free,
    keys,
    members,
    nesting,
    clocks,
    owners,
    #[cfg(feature = "fsm")]
    results
});

#[derive(Clone, Copy)]
pub(super) struct GroupRecord {
    pub generation: u32,
    pub birth: Epoch,
    pub holds: u32,
    pub scale: f32,
    pub exists: bool,
    pub paused: bool,
    /// It is paused or held, or a group around it is.
    pub is_frozen: bool,
}

impl GroupRecord {
    pub fn vacant(generation: u32) -> Self {
        Self { generation, birth: Epoch::NEVER, holds: 0, scale: 1.0, exists: false, paused: false, is_frozen: false }
    }
}

/// A list for each group, in order of arrival. Node `n` stands for item `n` and holds its group, or `NONE`.
#[derive(Default)]
pub(super) struct Membership {
    lists: Lists<u32>,
}

clone_in_place!(Membership { lists });

impl Membership {
    pub fn enrol(&mut self, group: u32, item: u32) {
        while self.lists.len() <= item {
            self.lists.add(NONE);
        }
        self.lists[item] = group;
        self.lists.open(group + 1);
        self.lists.push(group, item);
    }

    pub fn withdraw(&mut self, item: u32) {
        if self.of(item).is_some() {
            self.lists[item] = NONE;
            self.lists.unlink(item);
        }
    }

    #[inline]
    pub fn of(&self, item: u32) -> Option<u32> {
        self.lists.get(item).copied().filter(|&group| group != NONE)
    }

    #[inline]
    pub fn first(&self, group: u32) -> Option<u32> {
        self.lists.first(group)
    }

    pub fn next(&self, item: u32) -> Option<u32> {
        self.lists.next(item)
    }
}

impl Groups {
    fn add_record(&mut self) -> u32 {
        // One that a shrink has cut off may have been retired.
        loop {
            let group = self.records.len() as u32;
            assert!(group < LIMIT, "a scheduler holds at most {LIMIT} groups: remove old ones");
            self.records.push(GroupRecord::vacant(self.keys.first_generation(group)));
            if self.records[group].generation < LIMIT {
                return group;
            }
        }
    }

    /// The group after `group` in a walk of `root` and all that are inside it. A parent comes before its children.
    pub fn next_within(&self, root: u32, group: u32) -> Option<u32> {
        let nesting = &self.nesting;
        let outwards = successors(Some(group), |&group| nesting.of(group)).take_while(|&group| group != root);
        nesting.first(group).or_else(|| outwards.filter_map(|group| nesting.next(group)).next())
    }

    pub fn within(&self, root: u32) -> impl Iterator<Item = u32> {
        successors(Some(root), move |&group| self.next_within(root, group))
    }

    pub fn should_freeze(&self, group: u32) -> bool {
        let record = &self.records[group];
        record.paused || record.holds > 0 || self.nesting.of(group).is_some_and(|outer| self.is_frozen(outer))
    }

    pub fn is_frozen(&self, group: u32) -> bool {
        self.records[group].is_frozen
    }

    #[inline]
    pub fn clock(&self, group: u32) -> Option<GroupClock> {
        *self.clocks.get(group as usize)?
    }

    pub fn set_clock(&mut self, group: u32, clock: Option<GroupClock>) {
        if clock.is_some() || self.clock(group).is_some() {
            *slot_in(&mut self.clocks, group, None) = clock;
        }
    }
}

impl Table {
    /// Hands `each` the groups of [`Groups::within`].
    pub(super) fn for_each_within(&mut self, root: u32, mut each: impl FnMut(&mut Self, u32)) {
        let mut next = Some(root);
        while let Some(group) = next {
            each(self, group);
            next = self.groups.next_within(root, group);
        }
    }

    pub fn add_group(&mut self, parent: Option<u32>, birth: Epoch) -> Group {
        let groups = &mut self.groups;
        let group = groups.free.pop().unwrap_or_else(|| groups.add_record());
        let record = &mut groups.records[group];
        (record.exists, record.birth) = (true, birth);
        if let Some(parent) = parent {
            groups.nesting.enrol(parent, group);
            groups.records[group].is_frozen = groups.is_frozen(parent);
            groups.set_clock(group, groups.clock(parent));
        }
        self.set_owner(group, parent.and_then(|parent| self.owner(parent)));
        self.group_id(group)
    }

    /// Makes the ids of a group and of those inside it stale, so that nothing more joins.
    /// [`recycle_group`](Self::recycle_group) follows once their members have been stopped.
    pub fn close_group(&mut self, root: u32) {
        self.groups.nesting.withdraw(root);
        self.for_each_within(root, |table, group| {
            table.remove_clock(group);
            #[cfg(feature = "fsm")]
            table.replace_result(group, None);
            let record = &mut table.groups.records[group];
            *record = GroupRecord::vacant(record.generation + 1);
        });
    }

    pub fn recycle_group(&mut self, root: u32) {
        let Groups { records, free, members, nesting, .. } = &mut self.groups;
        let mut next = Some(root);
        while let Some(group) = next {
            // The innermost goes first, so that the walk can always find its way out.
            next = nesting.first(group);
            if next.is_none() {
                next = nesting.of(group);
                nesting.withdraw(group);
                // A member that is executing outlives the group until its next yield.
                members.lists.drain(group, |members, slot| members[slot] = NONE);
                free.extend((records[group].generation < LIMIT).then_some(group));
            }
        }
    }

    pub(super) fn group_id(&self, group: u32) -> Group {
        Group(self.groups.keys.id(Key::new(self.tag, self.groups.records[group].generation, group)))
    }

    /// The index that `group` names, unless it is stale or another scheduler's.
    #[inline]
    pub fn find_group(&self, group: Group) -> Option<u32> {
        let index = self.groups.keys.home(group.0).slot();
        (self.groups.records.get(index as usize)?.exists && self.group_id(index) == group).then_some(index)
    }

    #[inline]
    pub fn group_of(&self, slot: u32) -> Option<Group> {
        let group = self.groups.members.of(slot)?;
        self.groups.records[group].exists.then(|| self.group_id(group))
    }

    pub fn parent_of(&self, group: u32) -> Option<Group> {
        self.groups.nesting.of(group).map(|parent| self.group_id(parent))
    }

    /// The groups that exist, by index.
    pub(super) fn all_groups(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.groups.records.iter()).filter(|(_, record)| record.exists).map(|(group, _)| group)
    }

    /// The members of a group, and of those inside it.
    pub fn members(&self, group: u32) -> impl Iterator<Item = u32> {
        self.groups.within(group).flat_map(|group| self.groups.members.lists.iter(group))
    }

    /// Whether a group exists, and has no member, no group inside it, no pause and no result.
    #[cfg(feature = "fsm")]
    #[inline]
    pub fn is_blank(&self, group: Group) -> bool {
        let Groups { records, members, nesting, .. } = &self.groups;
        self.find_group(group).is_some_and(|group| {
            let is_empty = members.first(group).is_none() && nesting.first(group).is_none();
            is_empty && !records[group].paused && self.result(group).is_none()
        })
    }

    /// Sets the pause of a group, and tells whether it changed. [`refreeze`](Self::refreeze) has to follow.
    pub fn set_group_pause(&mut self, group: u32, on: bool) -> bool {
        core::mem::replace(&mut self.groups.records[group].paused, on) != on
    }

    pub fn holds(&self, group: u32) -> u32 {
        self.groups.records[group].holds
    }

    /// The same, for a change to its count of holds.
    pub fn add_holds(&mut self, group: u32, change: i32) -> bool {
        let holds = &mut self.groups.records[group].holds;
        holds.checked_add_signed(change).map(|sum| *holds = sum).is_some()
    }

    /// Works out again whether a group and those inside it are frozen, and tells whether that has changed. The caller
    /// then goes on to the present members.
    pub fn refreeze(&mut self, root: u32) -> bool {
        let changes = self.groups.should_freeze(root) != self.groups.is_frozen(root);
        if changes {
            self.for_each_within(root, |Table { groups, .. }, group| {
                groups.records[group].is_frozen = groups.should_freeze(group);
            });
        }
        changes
    }

    pub fn is_in_frozen_group(&self, slot: u32) -> bool {
        self.groups.members.of(slot).is_some_and(|group| self.groups.is_frozen(group))
    }
}
