//! Pausing and stopping coroutines, and asking where they stand.

use alloc::boxed::Box;
use core::num::NonZeroU32;

use super::id::Key;
use super::table::{Pause, sort_pairs};
use super::{CoroutineId, Failure, Scheduler, Status};
use crate::protocol::WorldKind;

/// How often a shutdown stops what the cleanups of the round before have started.
const MAX_SHUTDOWN_ROUNDS: u32 = 64;

/// # Pausing, stopping and status
impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Freezes a coroutine and its inline children. A wait keeps what it had left. Tells whether anything changed.
    pub fn pause(&self, id: CoroutineId) -> bool {
        self.set_own_pause(id, true)
    }

    /// Undoes [`pause`](Self::pause), though not a group's pause. Tells whether anything changed.
    pub fn continue_(&self, id: CoroutineId) -> bool {
        self.set_own_pause(id, false)
    }

    fn set_own_pause(&self, id: CoroutineId, on: bool) -> bool {
        let Some(slot) = self.table().find(id).filter(|&slot| self.table().is_live(slot)) else { return false };
        let changes = self.table().is_paused(slot, Pause::Own) != on;
        self.set_pause(slot, Pause::Own, on);
        changes
    }

    pub(super) fn set_pause(&self, slot: u32, pause: Pause, on: bool) {
        let shift = self.table_mut().set_pause(slot, pause, on);
        if let Some(shift) = shift {
            self.shift(slot, &shift);
        }
    }

    /// Ends a coroutine and its inline children, and drops their locals and its unread mail. Tells whether it was
    /// running or paused.
    ///
    /// One that is executing ends at its next yield. Its `finally` cleanups need the world, so they run before
    /// anything else resumes, or in [`run_cleanups`](Self::run_cleanups).
    pub fn stop(&self, id: CoroutineId) -> bool {
        let mut table = self.table_mut();
        let Some(slot) = table.find(id) else { return false };
        let (was_live, had_mail) = (table.is_live(slot), table.note_emptied(slot));
        let ended = if was_live { table.stop(slot) } else { None };
        drop(table);
        if had_mail || ended.is_some() {
            self.enter(|| {
                had_mail.then(|| self.drop_mail(slot));
                ended.into_iter().for_each(|ended| self.dispose(ended));
            });
        }
        was_live
    }

    /// Stops a coroutine and frees it. Tells whether anything changed.
    pub fn unregister(&self, id: CoroutineId) -> bool {
        let mut table = self.table_mut();
        let Some((slot, call)) = table.find(id).and_then(|slot| Some((slot, table.call_of(slot)?))) else {
            drop(table);
            return self.stop(id);
        };
        let pool = table.start_of(slot).pool();
        table.unregister(slot);
        // One with no run has just been freed, so `stop` will not find it.
        let had_mail = table.run_of(slot).is_none() && table.note_emptied(slot);
        drop(table);
        self.enter(|| {
            had_mail.then(|| self.drop_mail(slot));
            self.stop(id);
            self.release_call(pool, call);
        });
        true
    }

    /// Stops every coroutine, in start order. Registered ones stay registered.
    ///
    /// A run that a destructor starts meanwhile is left alone.
    pub fn stop_all(&self) {
        self.for_each(None, Self::stop);
    }

    /// Stops and frees every coroutine, and runs their `finally` cleanups. The scheduler can still be used.
    ///
    /// What the cleanups start is stopped in turn.
    pub fn shutdown<'w: 'w>(&self, world: &mut K::World<'w>) {
        self.enter(|| {
            for _ in 0..MAX_SHUTDOWN_ROUNDS {
                let any = self.for_each(None, Self::unregister);
                if !any && self.table().pending_cleanups() == 0 {
                    break;
                }
                self.run_pending_cleanups(world);
            }
        });
    }

    /// Runs the `finally` cleanups that stopped coroutines are owed, which would otherwise wait for the next start
    /// or pass.
    pub fn run_cleanups<'w: 'w>(&self, world: &mut K::World<'w>) {
        self.enter(|| self.run_pending_cleanups(world));
    }

    /// Applies `action` to the members of `group`, or to all, in start order, and tells whether it changed any.
    ///
    /// A coroutine that is restarted meanwhile, as by a destructor, is skipped.
    pub(super) fn for_each(&self, group: Option<u32>, action: impl Fn(&Self, CoroutineId) -> bool) -> bool {
        let table = self.table();
        if group.is_some_and(|group| table.members(group).next().is_none()) {
            return false;
        }
        let mut listed = self.core.scratch_lists.borrow_mut().pop().unwrap_or_default();
        let run = |slot| (table.start_of(slot).serial(), table.id(slot).0.0);
        match group {
            Some(group) => listed.extend(table.members(group).map(run)),
            None => listed.extend(table.used_slots().map(run)),
        }
        drop(table);
        sort_pairs(&mut listed);
        self.enter(|| {
            let mut changed = false;
            for (serial, id) in listed.drain(..).map(|(serial, id)| (serial, CoroutineId(Key(id)))) {
                let same_run = self.table().serial_of(id) == Some(serial);
                changed |= same_run && action(self, id);
            }
            self.core.scratch_lists.borrow_mut().push(listed);
            changed
        })
    }

    /// Where a coroutine stands, or `None` once it is freed.
    pub fn status(&self, id: CoroutineId) -> Option<Status> {
        let table = self.table();
        table.status(table.find(id)?)
    }

    /// The coroutine that is executing, when called from inside one.
    pub fn current(&self) -> Option<CoroutineId> {
        let table = self.table();
        table.executing().map(|slot| table.id(slot))
    }

    /// How many coroutines there are, counting registered ones that are not running.
    pub fn len(&self) -> usize {
        self.table().len()
    }

    /// Whether there is no coroutine at all.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Sets or lifts the limit of
    /// [`SchedulerBuilder::max_instant_yields`](super::SchedulerBuilder::max_instant_yields), from the next pass or
    /// start on. A restore or a load leaves it as it is.
    pub fn set_max_instant_yields(&self, limit: Option<u32>) {
        self.core.max_instant_yields.set(limit.and_then(|limit| NonZeroU32::new(limit.max(1))));
    }

    /// Sets what is done with a [`Failure`]: a panic, an `Err` or a broken rule, which ends that coroutine alone.
    ///
    /// With no handler, the outermost scheduler call finishes its work and then panics with the failure. The same
    /// goes for a panic in the handler. Catching a panic needs the feature `std`, and a target that unwinds.
    pub fn on_failure(&self, handler: impl FnMut(Failure) + 'static) {
        self.core.failures.set_handler(Box::new(handler));
    }
}
