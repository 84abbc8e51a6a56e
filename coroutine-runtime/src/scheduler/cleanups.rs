//! What follows the end of a run: its locals are dropped at once, and its `finally` cleanups run once there is a world.
//!
//! Cleanups may stop more coroutines, whose cleanups then join the list. That ends by itself for runs that began before
//! the list was taken up, however long the chain. A run that a cleanup both started and stopped could go on for ever,
//! so its cleanups count as nested in that start.

use core::cell::Cell;

use super::failure::{Cause, catch};
use super::pool::AnyPool;
use super::run::MAX_NESTED_STARTS;
use super::table::{EndedRun, Innermost};
use super::{CoroutineId, Failure, OnExit, Scheduler};
use crate::protocol::{Context, WorldKind};

/// How many scheduler calls may be on the stack before destructors and cleanups are left to a call further out.
const MAX_NESTED_CALLS: u32 = 256;

/// Cleanups run breadth first, so ones that fork would fill the memory before they were 64 deep. From this depth and
/// this length of the list on, they are a runaway.
const FORKING_DEPTH: u32 = 12;
const FORKING_BACKLOG: usize = 1 << 16;

/// How far the calls on the stack have come with the list of pending cleanups.
#[derive(Default)]
pub(super) struct CleanupProgress {
    /// How many of the list they have run, or are about to.
    claimed: Cell<usize>,
    /// While any is claimed, the serial number of the first run to begin since.
    first_new_serial: Cell<u64>,
    /// Whether the list may have more than those. Every start asks twice.
    may_have_more: Cell<bool>,
}

impl CleanupProgress {
    /// Notes that the list may have grown.
    pub(super) fn note_pending(&self) {
        self.may_have_more.set(true);
    }

    #[inline(always)]
    pub(super) fn may_have_more(&self) -> bool {
        self.may_have_more.get()
    }
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Drops the locals of an ended run, and frees its cell unless it has cleanups to run.
    pub(super) fn dispose(&self, ended: EndedRun) {
        // Destructors that stop one another could overflow the stack, so a long chain goes on from the list.
        if self.is_too_deep() || self.halt(ended) {
            let (progress, mut table) = (&self.core.cleanups, self.table_mut());
            let is_new = progress.claimed.get() > 0 && ended.start.serial() >= progress.first_new_serial.get();
            let depth = if is_new { self.core.starts.get() + 1 } else { 0 };
            let is_forking =
                depth >= FORKING_DEPTH && table.pending_cleanups() - progress.claimed.get() >= FORKING_BACKLOG;
            table.queue_cleanup(ended, if is_forking { MAX_NESTED_STARTS } else { depth });
            progress.note_pending();
        } else {
            self.release(ended);
        }
    }

    fn is_too_deep(&self) -> bool {
        self.core.calls.get() > MAX_NESTED_CALLS
    }

    fn halt(&self, ended: EndedRun) -> bool {
        self.retry(ended, |pool| Ok(pool.halt(ended.cell)))
    }

    /// Repeats a halt or a cleanup until it succeeds, and reports each failure on the way. Each try gets further.
    fn retry(&self, ended: EndedRun, mut work: impl FnMut(&dyn AnyPool<W, K>) -> Result<bool, Cause>) -> bool {
        let pools = self.pools();
        let (pool, mut name) = (pools.get(ended.start.pool()), None);
        loop {
            let cause = match catch(|| work(pool)).and_then(|result| result) {
                Ok(needs_cleanup) => return needs_cleanup,
                Err(cause) => cause,
            };
            let name = name.get_or_insert_with(|| self.name_of_ended(ended));
            let cause = cause.traced(|| self.trace_of(ended.start.pool(), ended.cell));
            self.core.failures.report(Failure::new(ended.id, name, cause));
            // No try can get anywhere if a `Clone` or a `Debug` of this very run has stopped it, so it is left for
            // later.
            if pool.is_borrowed(ended.cell) {
                return true;
            }
        }
    }

    #[inline]
    pub(super) fn release(&self, ended: EndedRun) {
        if let Err(cause) = catch(|| self.pools().get(ended.start.pool()).cells().release(ended.cell)) {
            self.core.failures.report(Failure::new(ended.id, "drop", cause));
        }
    }

    /// Runs the pending cleanups, except those that a call further out is already working through.
    #[inline(always)]
    pub(super) fn run_pending_cleanups(&self, world: &mut K::World<'_>) {
        if self.core.cleanups.may_have_more() {
            self.run_unclaimed_cleanups(world);
        }
    }

    #[cold]
    fn run_unclaimed_cleanups(&self, world: &mut K::World<'_>) {
        let (progress, table) = (&self.core.cleanups, &self.core.shared.table);
        let first = progress.claimed.get();
        if first == 0 {
            progress.first_new_serial.set(table.read().next_serial());
        } else if self.is_too_deep() {
            return;
        }
        let _unclaim = OnExit(|| {
            progress.claimed.set(first);
            progress.may_have_more.set(table.read().pending_cleanups() > first);
        });
        while progress.may_have_more.take() {
            let end = table.read().pending_cleanups();
            (progress.claimed.replace(end)..end).for_each(|index| self.clean_up(index, 0, world));
        }
        table.write().end_cleanups(first);
    }

    /// Runs the pending cleanups of `id` ahead of their turn, because another cleanup is starting `id` again.
    ///
    /// If they ran later, they would undo what the new run has done.
    pub(super) fn run_cleanup_of(&self, id: CoroutineId, world: &mut K::World<'_>) {
        let index = self.table().find_cleanup(id);
        if let Some(index) = index.filter(|_| !self.is_runaway()) {
            self.clean_up(index, (index < self.core.cleanups.claimed.get()).into(), world);
        }
    }

    /// Runs the pending cleanups at `index`, unless they have begun. They count as `nesting` more starts.
    fn clean_up(&self, index: usize, nesting: u32, world: &mut K::World<'_>) {
        let mut table = self.table_mut();
        let Some((ended, depth)) = table.begin_cleanup(index) else { return };
        let (outer, now) = (table.set_innermost(Innermost::CLEANUP), ended.offset.applied_to(&table.now()));
        drop(table);
        let starts = self.core.starts.replace(depth.max(self.core.starts.get() + nesting));
        let _restore = OnExit(|| {
            self.core.starts.set(starts);
            self.table_mut().set_innermost(outer);
        });
        let mut work = |world: &mut K::World<'_>| {
            self.retry(ended, |pool| {
                let mut cx = Context::new(&now, Some(self)).limited_to(self.core.max_instant_yields.get());
                pool.clean_up(ended.cell, world, &mut cx);
                cx.fault.map_or(Ok(false), |reason| Err(Cause::broke_rule(reason)))
            });
        };
        if self.halt(ended) {
            match self.hook() {
                Some(hook) => hook.clean_up(self, ended, world, &mut work),
                None => work(world),
            }
        }
        self.release(ended);
    }
}
