//! Stopping, pausing and continuing many coroutines together.

use core::mem;

use super::book::Flags;
use super::{CoroutineId, Group, Scheduler, Script};
use crate::protocol::WorldKind;

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Makes an empty group, which lasts until [`remove_group`](Self::remove_group).
    ///
    /// A coroutine started into a paused group freezes at its first yield. One started into a removed group never
    /// runs, and its id is that of a freed coroutine.
    pub fn new_group(&self) -> Group {
        let mut book = self.book_mut();
        let group = book.groups.add();
        let group = Group(book.groups.key(book.tag, group));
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
        let book = self.book();
        let group = book.groups.of(book.find(id)?)?;
        book.groups.records[group as usize].exists.then(|| Group(book.groups.key(book.tag, group)))
    }

    pub(super) fn find_group(&self, group: Group) -> Option<u32> {
        let book = self.book();
        book.groups.find(book.tag, group.0)
    }

    /// Stops every member, in start order, and tells whether any was running or paused. The group can be used again.
    pub fn stop_group(&self, group: Group) -> bool {
        self.find_group(group).is_some_and(|group| self.for_each(Some(group), Self::stop))
    }

    /// Stops and unregisters every member, and frees the group. Tells whether it existed.
    pub fn remove_group(&self, group: Group) -> bool {
        let Some(group) = self.find_group(group) else { return false };
        self.enter(|| {
            self.book_mut().groups.close(group);
            self.for_each(Some(group), Self::unregister);
            self.book_mut().groups.recycle(group);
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
        let changes = mem::replace(&mut self.book_mut().groups.records[group as usize].paused, on) != on;
        if changes {
            self.for_each(Some(group), |scheduler, id| {
                scheduler.set_pause(id.0.slot(), Flags::GROUP_PAUSE, on);
                true
            });
        }
        changes
    }
}
