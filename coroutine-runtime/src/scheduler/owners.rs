//! Groups that belong to an engine's objects.

use alloc::vec::Vec;

use super::{Error, Group, Scheduler, Snapshot};
use crate::protocol::WorldKind;

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Makes an empty group that belongs to the engine's object with the id `owner`, as do the groups inside it.
    ///
    /// Snapshots and saves hold the owner. In another world that id names a stranger. So if an owner has coroutines, a
    /// snapshot from another scheduler needs [`restore_mapped`](Self::restore_mapped), and a save from one needs
    /// [`map_references`](crate::save::Save::map_references). If none has, those groups lose their owners.
    ///
    /// ```
    /// use coroutine_runtime::{Error, Scheduler, Wait};
    ///
    /// let (ours, theirs): (Scheduler, Scheduler) = Default::default();
    /// let orc = ours.new_owned_group(7);
    /// ours.spawn_in(orc, Wait::Secs(1.0));
    /// let snapshot = ours.snapshot()?;
    /// assert_eq!(theirs.restore(&snapshot), Err(Error::Unmapped));
    /// theirs.restore_mapped(&snapshot, |owner| owner + 100)?;
    /// assert_eq!(theirs.owned_groups(), [(orc, 107)]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new_owned_group(&self, owner: u64) -> Group {
        let group = self.new_group();
        self.find_group(group).inspect(|&index| self.table_mut().set_owner(index, Some(owner)));
        group
    }

    /// Each group from [`new_owned_group`](Self::new_owned_group) that still exists, with its owner.
    pub fn owned_groups(&self) -> Vec<(Group, u64)> {
        self.table().owned_groups()
    }

    /// How many restores and loads there have been. What is worked out from the groups is stale once this changes.
    pub fn replacements(&self) -> u64 {
        self.core.holders.replacements.get()
    }

    /// Whether `snapshot` was taken from this scheduler, so that its owners are objects of this world.
    pub fn is_source_of(&self, snapshot: &Snapshot<W, K>) -> bool {
        snapshot.source() == self.core.holders.identity
    }
}

impl<W> Scheduler<W> {
    /// Like [`restore`](Self::restore), and has `map` replace the owner of each group and the ids in each
    /// [topic](crate::engine::Topic::map_references) that is waited on. `map` must not call the scheduler.
    ///
    /// Ids in locals, events and mail stay as they are, since only a save can find those.
    ///
    /// # Errors
    ///
    /// As `restore`, but for [`Error::Unmapped`].
    pub fn restore_mapped(&self, snapshot: &Snapshot<W>, map: impl Fn(u64) -> u64) -> Result<(), Error> {
        self.restore_and(snapshot, &|table| table.owners_mut().flatten().for_each(|owner| *owner = map(*owner)))?;
        self.map_topics(&map);
        Ok(())
    }
}

impl<W, K: WorldKind<W>> Snapshot<W, K> {
    /// The [owners](Scheduler::new_owned_group) that have coroutines in it.
    pub fn owners(&self) -> Vec<u64> {
        self.table().owners_in_use().collect()
    }
}
