//! Ending a group with its owner.

use core::fmt;

use super::claim::Epoch;
use super::{Claim, Group, Handle, Scheduler};
use crate::protocol::{Owned, WorldKind};

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Ties `group` to the returned guard, so that its scripts end with whatever owns that.
    pub fn guard(&self, group: Group) -> GroupGuard<W, K> {
        let (claim, made_in) = (self.claim(group), self.epoch());
        // Only a group from an earlier epoch can have an older guard to take over from.
        if ![made_in, Epoch::NEVER].contains(&claim.birth) {
            self.core.holders.guards.borrow_mut().insert(claim, made_in);
        }
        GroupGuard { scheduler: self.handle(), claim, made_in }
    }
}

impl<W, K: WorldKind<W>> Handle<W, K> {
    /// Returns a guard that removes `group` when it is dropped.
    ///
    /// See [`Scheduler::guard`].
    pub fn guard(&self, group: Group) -> GroupGuard<W, K> {
        let claim = Claim { id: group, ..Claim::NONE };
        let unarmed = || GroupGuard { scheduler: Self::default(), claim, made_in: Epoch::NEVER };
        self.upgrade().map_or_else(unarmed, |scheduler| scheduler.guard(group))
    }
}

/// Removes its group when dropped, which stops the members. Made by [`Scheduler::guard`].
///
/// It does not keep the scheduler alive. It holds a [`Claim`], so it never removes a stranger that a restore or a load
/// has given its group's id. A guard that is made after one of those takes over from the older guards of its group. So
/// a loaded world can make its guards, and then replace the old world.
#[must_use = "the group is stopped as soon as its guard is dropped"]
pub struct GroupGuard<W: 'static = (), K: WorldKind<W> = Owned> {
    scheduler: Handle<W, K>,
    claim: Claim<Group>,
    made_in: Epoch,
}

impl<W, K: WorldKind<W>> GroupGuard<W, K> {
    /// The group that it was made for. If it [is stale](Self::is_stale), that id may name another by now.
    pub fn group(&self) -> Group {
        self.claim.id
    }

    /// Whether dropping it would do nothing, since its [`Claim`] is stale or a newer guard has taken over.
    pub fn is_stale(&self) -> bool {
        self.scheduler.upgrade().is_none_or(|scheduler| {
            let latest =
                scheduler.core.holders.guards.if_made().and_then(|guards| guards.borrow().get(&self.claim).copied());
            scheduler.resolve(self.claim).is_none() || latest.is_some_and(|latest| latest != self.made_in)
        })
    }

    /// Ends the guard, and leaves the group as it is.
    pub fn into_group(mut self) -> Group {
        self.disarm();
        self.claim.id
    }

    fn disarm(&mut self) -> Option<Scheduler<W, K>> {
        let scheduler = core::mem::take(&mut self.scheduler).upgrade()?;
        if let Some(guards) = scheduler.core.holders.guards.if_made()
            && guards.borrow().get(&self.claim) == Some(&self.made_in)
        {
            guards.borrow_mut().remove(&self.claim);
        }
        Some(scheduler)
    }
}

impl<W, K: WorldKind<W>> Drop for GroupGuard<W, K> {
    fn drop(&mut self) {
        let is_stale = self.is_stale();
        self.disarm().filter(|_| !is_stale).map(|scheduler| scheduler.remove_group(self.claim.id));
    }
}

impl<W, K: WorldKind<W>> fmt::Debug for GroupGuard<W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GroupGuard").field(&self.claim.id).finish()
    }
}
