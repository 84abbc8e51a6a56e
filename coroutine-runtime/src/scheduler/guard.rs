//! Ending a group with its owner.

use alloc::vec::Vec;
use core::fmt;

use super::{Group, Handle, Scheduler};
use crate::protocol::{Owned, WorldKind};

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Ties `group` to the returned guard, so that its scripts end with whatever owns that.
    pub fn guard(&self, group: Group) -> GroupGuard<W, K> {
        let made_at = if self.find_group(group).is_some() { self.core.claims.borrow_mut().claim(group) } else { 0 };
        GroupGuard { scheduler: self.handle(), group, made_at }
    }
}

impl<W, K: WorldKind<W>> Handle<W, K> {
    /// See [`Scheduler::guard`].
    pub fn guard(&self, group: Group) -> GroupGuard<W, K> {
        let unarmed = || GroupGuard { scheduler: Self::default(), group, made_at: 0 };
        self.upgrade().map_or_else(unarmed, |scheduler| scheduler.guard(group))
    }
}

/// Removes its group when dropped, which stops the members. Made by [`Scheduler::guard`].
///
/// It does not keep the scheduler alive. After a restore or a load it still guards the group with its id, until that
/// id is given to a new guard or a new group. So a loaded world can make its guards, and then replace the old world.
#[must_use = "the group is stopped as soon as its guard is dropped"]
pub struct GroupGuard<W: 'static = (), K: WorldKind<W> = Owned> {
    scheduler: Handle<W, K>,
    group: Group,
    /// How many restores and loads there had been when it was made.
    made_at: u64,
}

impl<W, K: WorldKind<W>> GroupGuard<W, K> {
    /// The group that it guards.
    pub fn group(&self) -> Group {
        self.group
    }

    /// Ends the guard, and leaves the group as it is.
    pub fn into_group(mut self) -> Group {
        self.scheduler = Handle::default();
        self.group
    }
}

impl<W, K: WorldKind<W>> Drop for GroupGuard<W, K> {
    fn drop(&mut self) {
        let Some(scheduler) = self.scheduler.upgrade() else { return };
        if !scheduler.core.claims.borrow().is_superseded(self.group, self.made_at) {
            scheduler.remove_group(self.group);
        }
    }
}

impl<W, K: WorldKind<W>> fmt::Debug for GroupGuard<W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GroupGuard").field(&self.group).finish()
    }
}

/// When each group was last made or guarded, counted in restores. It tells a guard that its group id has been reused.
///
/// A restore leaves this as it is, since it also leaves the guards as they are.
#[derive(Default)]
pub(super) struct Claims {
    /// How many restores and loads there have been.
    pub(super) restores: u64,
    by_slot: Vec<Option<(Group, u64)>>,
}

impl Claims {
    /// Records that `group` has just been made or guarded, and returns the count of restores.
    pub(super) fn claim(&mut self, group: Group) -> u64 {
        let slot = group.0.slot() as usize;
        self.by_slot.resize(self.by_slot.len().max(slot + 1), None);
        self.by_slot[slot] = Some((group, self.restores));
        self.restores
    }

    fn is_superseded(&self, group: Group, made_at: u64) -> bool {
        let claim = self.by_slot.get(group.0.slot() as usize).copied().flatten();
        claim.is_some_and(|(claimed, latest)| claimed == group && latest > made_at)
    }
}
