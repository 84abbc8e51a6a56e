//! Stopping, pausing and continuing many coroutines together.

use super::table::Pause;
use super::{CoroutineId, Group, Scheduler, Script};
use crate::protocol::WorldKind;

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Makes an empty group, which lasts until [`remove_group`](Self::remove_group).
    ///
    /// A coroutine started into a paused group freezes at its first yield. One started into a removed group never
    /// runs, and its id is that of a freed coroutine.
    pub fn new_group(&self) -> Group {
        let group = self.table_mut().add_group();
        // This also makes room for its result, so that returning one allocates nothing.
        #[cfg(feature = "fsm")]
        self.core.shared.results.replace(group, None);
        self.core.claims.borrow_mut().claim(group);
        group
    }

    /// Like [`register`](Self::register), in `group`.
    pub fn register_in<'w: 'w>(
        &self,
        group: Group,
        call: impl Script<W, K> + Clone,
        auto_start: bool,
        world: &mut K::World<'w>,
    ) -> CoroutineId {
        self.register_into(Some(group), call, auto_start, world)
    }

    /// Like [`execute_once`](Self::execute_once), in `group`.
    pub fn execute_once_in<'w: 'w>(
        &self,
        group: Group,
        call: impl Script<W, K>,
        world: &mut K::World<'w>,
    ) -> CoroutineId {
        self.execute_into(Some(group), call, world)
    }

    /// Like [`spawn`](Self::spawn), in `group`.
    pub fn spawn_in(&self, group: Group, call: impl Script<W, K>) -> CoroutineId {
        self.spawn_into(Some(group), call)
    }

    /// The group that a coroutine was started into.
    pub fn group_of(&self, id: CoroutineId) -> Option<Group> {
        let table = self.table();
        table.group_of(table.find(id)?)
    }

    pub(super) fn find_group(&self, group: Group) -> Option<u32> {
        self.table().find_group(group)
    }

    /// Stops every member, in start order, and tells whether any was running or paused. The group can be used again.
    pub fn stop_group(&self, group: Group) -> bool {
        self.find_group(group).is_some_and(|group| self.for_each(Some(group), Self::stop))
    }

    /// Stops and unregisters every member, and frees the group. Tells whether it existed.
    pub fn remove_group(&self, group: Group) -> bool {
        #[cfg(feature = "fsm")]
        self.take_group_result(group);
        let Some(group) = self.find_group(group) else { return false };
        self.enter(|| {
            self.table_mut().close_group(group);
            self.for_each(Some(group), Self::unregister);
            self.table_mut().recycle_group(group);
        });
        true
    }

    /// Freezes every member, whatever its own pause says. Tells whether anything changed.
    pub fn pause_group(&self, group: Group) -> bool {
        self.set_group_pause(group, true)
    }

    /// Undoes [`pause_group`](Self::pause_group), though not a member's own pause. Tells whether anything changed.
    pub fn continue_group(&self, group: Group) -> bool {
        self.set_group_pause(group, false)
    }

    fn set_group_pause(&self, group: Group, on: bool) -> bool {
        let Some(group) = self.find_group(group) else { return false };
        let changes = self.table_mut().set_group_pause(group, on);
        if changes {
            self.for_each(Some(group), |scheduler, id| {
                scheduler.set_pause(id.0.slot(), Pause::Group, on);
                true
            });
        }
        changes
    }
}
