//! What follows the end of a run: its locals are dropped at once, and its `finally` cleanups run once there is a world.

use core::mem;

use super::book::{EndedRun, NONE};
use super::failure::{Cause, catch};
use super::pool::AnyPool;
use super::{CoroutineId, Failure, Nesting, Scheduler};
use crate::protocol::{Context, WorldKind};

/// How often one coroutine's destructors or cleanups are tried again after a panic. Each try gets further.
const MAX_RETRIES: u32 = 1024;

/// How many scheduler calls may be on the stack before a stop leaves its destructors to the queue of cleanups.
const MAX_NESTED_CALLS: u32 = 256;

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Drops the locals of an ended run, and frees its cell unless it has cleanups to run.
    pub(super) fn dispose(&self, ended: EndedRun) {
        // Destructors that stop one another could overflow the stack, so a long chain goes on from the queue.
        let too_deep = self.core.calls.get() > MAX_NESTED_CALLS;
        if too_deep || self.halt(ended) {
            let mut book = self.book_mut();
            book.pending_cleanups.push(ended);
            book.progress.interrupted = true;
        } else {
            self.release(ended);
        }
    }

    fn halt(&self, ended: EndedRun) -> bool {
        self.retry(ended, |pool| Ok(pool.halt(ended.cell))).unwrap_or(false)
    }

    /// Repeats `work` on an ended run until it succeeds, and reports each failure on the way.
    fn retry<T>(&self, ended: EndedRun, mut work: impl FnMut(&dyn AnyPool<W, K>) -> Result<T, Cause>) -> Option<T> {
        let pool = self.core.pools.get(ended.pool);
        (0..MAX_RETRIES).find_map(|_| {
            let result = catch(|| work(pool)).and_then(|result| result);
            result.map_err(|cause| self.core.failures.report(self.failure(ended, cause))).ok()
        })
    }

    #[inline]
    pub(super) fn release(&self, ended: EndedRun) {
        if let Err(cause) = catch(|| self.core.pools.get(ended.pool).release(ended.cell)) {
            self.core.failures.report(Failure::new(ended.id, "drop", cause));
        }
    }

    /// Runs the pending cleanups, except those that a call further out is already working through.
    #[inline(always)]
    pub(super) fn run_pending_cleanups(&self, world: &mut K::World<'_>) {
        if self.book().pending_cleanups.len() > self.core.claimed_cleanups.get() {
            self.run_unclaimed_cleanups(world);
        }
    }

    #[cold]
    fn run_unclaimed_cleanups(&self, world: &mut K::World<'_>) {
        let core = &*self.core;
        let (first, starts) = (core.claimed_cleanups.get(), core.starts.get());
        let outer = mem::replace(&mut self.book_mut().current, NONE);
        while self.book().pending_cleanups.len() > first {
            let end = self.book().pending_cleanups.len();
            core.claimed_cleanups.set(end);
            (first..end).for_each(|index| self.clean_up(index, world));
            self.book_mut().pending_cleanups.drain(first..end);
            // Cleanups that keep starting and stopping more of their kind are a runaway chain too.
            core.starts.set(core.starts.get() + 1);
        }
        core.claimed_cleanups.set(first);
        core.starts.set(starts);
        self.book_mut().current = outer;
    }

    /// Runs the pending cleanups of `id` ahead of their turn, because another cleanup is starting `id` again.
    ///
    /// If they ran later, they would undo what the new run has done.
    pub(super) fn run_claimed_cleanup(&self, id: CoroutineId, world: &mut K::World<'_>) {
        let index = self.book().pending_cleanups.iter().position(|ended| ended.id == id);
        if let Some(index) = index.filter(|_| !self.is_runaway()) {
            let _nesting = Nesting::new(&self.core.starts);
            let outer = mem::replace(&mut self.book_mut().current, NONE);
            self.clean_up(index, world);
            self.book_mut().current = outer;
        }
    }

    /// Runs the pending cleanups at `index`, unless they have begun. The entry stays in the list, with no id.
    fn clean_up(&self, index: usize, world: &mut K::World<'_>) {
        let ended = self.book().pending_cleanups[index];
        if mem::replace(&mut self.book_mut().pending_cleanups[index].id, CoroutineId::NONE) == CoroutineId::NONE {
            return;
        }
        if self.halt(ended) {
            let now = self.time();
            self.retry(ended, |pool| {
                let mut cx = Context::new(&now, Some(self));
                pool.clean_up(ended.cell, world, &mut cx);
                cx.fault.map_or(Ok(()), |reason| Err(Cause::broke_rule(reason)))
            });
        }
        self.release(ended);
    }
}
