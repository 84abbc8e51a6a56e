//! Stopping, pausing, holding and slowing many coroutines together.

use super::table::{Pause, Table};
use super::{CoroutineId, Error, Group, Scheduler, Script};
use crate::protocol::WorldKind;
use crate::time::{Clock, Time};

/// # Groups
impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Makes an empty group, which lasts until [`remove_group`](Self::remove_group).
    ///
    /// A coroutine started into a paused group freezes at its first yield. One started into a removed group never
    /// runs, and its id is [`CoroutineId::NONE`].
    pub fn new_group(&self) -> Group {
        self.add_group(None)
    }

    /// Makes an empty group inside `parent`. Stops, removals, pauses, holds and sends to `parent` reach it, and their
    /// time scales multiply. If `parent` has been removed, this gives [`Group::NONE`].
    ///
    /// ```
    /// use coroutine_runtime::{Scheduler, Status, Wait};
    ///
    /// let sched: Scheduler = Scheduler::new();
    /// let enemies = sched.new_group();
    /// let orc = sched.new_group_in(enemies);
    /// let id = sched.spawn_in(orc, Wait::Secs(1.0));
    /// sched.pause_group(enemies);
    /// assert_eq!(sched.status(id), Some(Status::Paused));
    /// ```
    pub fn new_group_in(&self, parent: Group) -> Group {
        self.find_group(parent).map_or(Group::NONE, |parent| self.add_group(Some(parent)))
    }

    fn add_group(&self, parent: Option<u32>) -> Group {
        self.table_mut().add_group(parent, self.epoch())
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

    /// The group that `group` was made in.
    pub fn parent_of(&self, group: Group) -> Option<Group> {
        self.table().parent_of(self.find_group(group)?)
    }

    /// How many coroutines are in `group` and in the groups inside it.
    pub fn group_len(&self, group: Group) -> usize {
        self.find_group(group).map_or(0, |group| self.table().members(group).count())
    }

    pub(super) fn find_group(&self, group: Group) -> Option<u32> {
        self.table().find_group(group)
    }

    /// Stops every member, in start order, and tells whether any was running or paused. The group can be used again.
    pub fn stop_group(&self, group: Group) -> bool {
        self.find_group(group).is_some_and(|group| self.for_each(Some(group), Self::stop))
    }

    /// Stops and unregisters every member, and frees the group and those inside it. Tells whether it existed.
    pub fn remove_group(&self, group: Group) -> bool {
        let Some(group) = self.find_group(group) else { return false };
        self.enter(|| {
            self.table_mut().close_group(group);
            self.for_each(Some(group), Self::unregister);
            // One that a destructor has restarted outlives the group, and nothing could continue it afterwards.
            self.follow_group_pause(group);
            self.table_mut().recycle_group(group);
        });
        true
    }

    /// Freezes every member, whatever its own pause says. Tells whether anything changed.
    pub fn pause_group(&self, group: Group) -> bool {
        self.freeze_or_thaw(group, |table, group| table.set_group_pause(group, true))
    }

    /// Undoes [`pause_group`](Self::pause_group), though not a hold or a member's own pause. Tells whether anything
    /// changed.
    pub fn continue_group(&self, group: Group) -> bool {
        self.freeze_or_thaw(group, |table, group| table.set_group_pause(group, false))
    }

    /// Freezes every member until as many calls to [`release_group`](Self::release_group) have followed. Tells whether
    /// the group exists.
    ///
    /// Holds are counted, and apart from [`pause_group`](Self::pause_group), so one effect cannot end another:
    ///
    /// ```
    /// use coroutine_runtime::{Scheduler, Status, Wait};
    ///
    /// let sched: Scheduler = Scheduler::new();
    /// let orc = sched.new_group();
    /// let id = sched.spawn_in(orc, Wait::Secs(1.0));
    /// sched.hold_group(orc); // a stun
    /// sched.hold_group(orc); // a hit-stop
    /// sched.release_group(orc);
    /// assert_eq!(sched.status(id), Some(Status::Paused));
    /// sched.release_group(orc);
    /// assert_eq!(sched.status(id), Some(Status::Running));
    /// ```
    pub fn hold_group(&self, group: Group) -> bool {
        self.freeze_or_thaw(group, |table, group| table.add_holds(group, 1))
    }

    /// Undoes one [`hold_group`](Self::hold_group). Tells whether there was one to undo.
    pub fn release_group(&self, group: Group) -> bool {
        self.freeze_or_thaw(group, |table, group| table.add_holds(group, -1))
    }

    /// How many holds `group` itself has.
    pub fn group_holds(&self, group: Group) -> u32 {
        self.find_group(group).map_or(0, |group| self.table().holds(group))
    }

    /// Makes a `change` to the pause or the holds of a group, and returns its result.
    fn freeze_or_thaw(&self, group: Group, change: fn(&mut Table, u32) -> bool) -> bool {
        let Some(group) = self.find_group(group) else { return false };
        let changed = change(&mut self.table_mut(), group);
        if self.table_mut().refreeze(group) {
            self.follow_group_pause(group);
        }
        changed
    }

    /// Pauses or continues each member, as the group that it is in now says.
    fn follow_group_pause(&self, group: u32) {
        self.for_each(Some(group), |scheduler, id| {
            let Some(slot) = scheduler.table().find(id) else { return false };
            let is_frozen = scheduler.table().is_in_frozen_group(slot);
            scheduler.set_pause(slot, Pause::Group, is_frozen);
            true
        });
    }

    /// Scales the `Secs`, `Interval`, tweens, `dt()` and `elapsed()` of every member, from the next frame on. Waits in
    /// progress follow. It multiplies with the scales of the groups around it, and with the scheduler's.
    ///
    /// Frames, real time and the number of fixed passes are not scaled. In a fixed pass, `dt()` is the fixed step times
    /// the scale. Sleeping members still cost nothing a frame, though this call visits each.
    ///
    /// ```
    /// use coroutine_runtime::{Scheduler, Status, Wait};
    ///
    /// let sched = Scheduler::new();
    /// let orc = sched.new_group();
    /// let id = sched.execute_once_in(orc, Wait::Secs(1.0), &mut ());
    /// sched.set_group_time_scale(orc, 0.5)?;
    /// sched.tick(1.0, &mut ());
    /// assert_eq!(sched.status(id), Some(Status::Running));
    /// sched.tick(1.0, &mut ());
    /// assert_eq!(sched.status(id), None);
    /// # Ok::<(), coroutine_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `scale` is negative, NaN or infinite, or the group has been removed.
    pub fn set_group_time_scale(&self, group: Group, scale: f32) -> Result<(), Error> {
        let group = self.find_group(group).ok_or(Error::UnknownGroup(group))?;
        self.table_mut().set_group_scale(group, Clock::check_scale(scale)?);
        Ok(())
    }

    /// The time scale of `group` itself, which is 1 at first. `None` if it has been removed.
    pub fn group_time_scale(&self, group: Group) -> Option<f32> {
        self.find_group(group).map(|group| self.table().group_scale(group))
    }

    /// The clocks of `group`, for code outside its scripts that has to keep their pace. `None` if it has been removed.
    ///
    /// They go on while the group is paused or held, as the scheduler's do for a paused coroutine.
    pub fn group_time(&self, group: Group) -> Option<Time> {
        self.find_group(group).map(|group| self.table().now_in(group))
    }
}
