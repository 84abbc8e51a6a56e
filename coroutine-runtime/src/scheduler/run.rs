//! Starting a run, and all that may come of a resume: a wait, an end, cleanups, a failure, a restart.

use core::mem;

use super::book::{Flags, NONE, Remains, Suspension, Turn};
use super::failure::{Cause, catch};
use super::pool::{AnyPool, Exit};
use super::{CoroutineId, Failure, MAX_DEPTH, Nesting, Outcome, Scheduler};
use crate::time::Context;

const RUNAWAY: &str = "coroutines were starting each other more than 64 deep; \
                       use `spawn`, or yield before the next start, to break the chain";
const _: () = assert!(MAX_DEPTH == 64, "the message states the depth");

/// Bounds the retries after panics in one coroutine's destructors or cleanups, each of which makes progress.
const MAX_RETRIES: u32 = 1024;

impl<W> Scheduler<W> {
    /// Begins a run of the coroutine in `slot`, and has `first_step` take it to its first yield.
    #[inline(always)]
    pub(super) fn launch(
        &self,
        slot: u32,
        cell: u32,
        world: &mut W,
        first_step: impl FnOnce(&mut W, &mut Context<'_>) -> Exit,
    ) {
        let _nesting = Nesting::new(&self.core.starts);
        let mut book = self.book_mut();
        let turn = book.begin_run(slot, cell);
        book.entries[slot].flags.set(Flags::EXECUTING, true);
        let (outer, now) = (mem::replace(&mut book.current, slot), book.clock.view(book.progress.pass));
        drop(book);

        let mut cx = Context::new(&now, Some(self));
        let exit = catch(|| first_step(world, &mut cx)).unwrap_or_else(Exit::Failed);
        let mut book = self.book_mut();
        book.current = outer;
        let queued = matches!(exit, Exit::NextFrame) && book.queue_newcomer(slot);
        drop(book);
        if !queued {
            self.settle(turn, exit, &cx, world);
        }
        self.pay_cleanups(world);
    }

    /// Whether the next start has to be refused.
    ///
    /// Once a chain has run away, so are all its later starts: one that forks would never end otherwise.
    #[inline(always)]
    pub(super) fn is_runaway(&self) -> bool {
        let core = &*self.core;
        let depth = core.starts.get();
        core.runaway.set(depth > 0 && (depth >= MAX_DEPTH || core.runaway.get()));
        core.runaway.get()
    }

    #[cold]
    pub(super) fn refuse_runaway(&self, slot: u32, cell: u32) {
        self.book_mut().begin_run(slot, cell);
        let remains = self.book_mut().end_run(slot, Outcome::Failed);
        let failure = self.failure(remains, Cause::broke_rule(RUNAWAY));
        self.release(remains);
        self.core.failures.report(failure);
    }

    /// Starts a registered coroutine, unless it has a run or has been unregistered.
    pub(super) fn start_registered(&self, id: CoroutineId, paused: bool, world: &mut W) {
        self.pay_cleanups(world);
        self.pay_claimed_cleanup(id, world);
        let mut book = self.book_mut();
        let Some(slot) = book.find(id) else { return };
        let entry = &mut book.entries[slot];
        if entry.is_live() {
            let restarts = entry.flags.any(Flags::STOP) && entry.flags.any(Flags::REGISTERED);
            return entry.flags.set(Flags::RESTART, restarts);
        }
        let pool = self.core.pools.get(entry.origin.pool());
        let call = book.calls[slot as usize];
        drop(book);

        let cell = match catch(|| pool.instantiate(call)) {
            Ok(cell) => cell,
            Err(cause) => return self.core.failures.report(Failure::new(id, "clone", cause)),
        };
        // Cloning the arguments ran the user's code.
        let idle = self.book().find(id).is_some() && !self.book().entries[slot].is_live();
        if !idle {
            self.core.failures.shield("drop", || pool.release(cell));
        } else if self.is_runaway() {
            self.refuse_runaway(slot, cell);
        } else {
            self.book_mut().entries[slot].flags.set(Flags::OWN_PAUSE, paused);
            self.launch(slot, cell, world, |world, cx| pool.resume(cell, world, cx));
        }
    }

    /// Deals with a coroutine whose resume has just come back.
    #[inline(never)]
    pub(super) fn settle(&self, turn: Turn, exit: Exit, cx: &Context<'_>, world: &mut W) {
        let broke_rule = |reason| Exit::Failed(Cause::broke_rule(reason));
        let exit = match (exit, cx.fault) {
            (ended @ (Exit::Finished | Exit::Failed(_)), _) => ended,
            (_, Some(reason)) => broke_rule(reason),
            (_, None) => match self.book_mut().suspend(turn.slot, &cx.request, cx.beat) {
                Suspension::Filed => return,
                Suspension::Frozen(shift) => return self.core.pools.get(turn.pool).shift(turn.cell, &shift),
                Suspension::Stopped => Exit::Waits,
                Suspension::Failed(reason) => broke_rule(reason),
            },
        };
        self.end(turn.slot, exit, world);
    }

    /// Ends the run that was executing in `slot`.
    fn end(&self, slot: u32, exit: Exit, world: &mut W) {
        let mut book = self.book_mut();
        let flags = book.entries[slot].flags;
        let outcome = match exit {
            Exit::Failed(_) => Outcome::Failed,
            _ if flags.any(Flags::STOP) => Outcome::Stopped,
            _ => Outcome::Finished,
        };
        let remains = book.end_run(slot, outcome);
        drop(book);

        match exit {
            Exit::Finished => {}
            Exit::NextFrame | Exit::Waits => self.dispose(remains),
            Exit::Failed(cause) => {
                let failure = self.failure(remains, cause);
                self.dispose(remains);
                self.pay_cleanups(world);
                self.core.failures.report(failure);
            }
        }
        if flags.any(Flags::RESTART) {
            self.start_registered(remains.id, flags.any(Flags::OWN_PAUSE), world);
        }
    }

    #[cold]
    fn failure(&self, remains: Remains, cause: Cause) -> Failure {
        let name = catch(|| self.core.pools.get(remains.pool).name(remains.cell));
        Failure::new(remains.id, name.unwrap_or("unknown"), cause)
    }

    /// Drops the locals of an ended run, and frees its cell unless it is owed cleanups.
    pub(super) fn dispose(&self, remains: Remains) {
        // Destructors that stop one another could overflow the stack, so a long chain goes on from the queue.
        let too_deep = self.core.calls.get() > 4 * MAX_DEPTH;
        if too_deep || self.halt(remains) {
            let mut book = self.book_mut();
            book.owed.push(remains);
            book.progress.interrupted = true;
        } else {
            self.release(remains);
        }
    }

    fn halt(&self, remains: Remains) -> bool {
        self.retry(remains, |pool| Ok(pool.halt(remains.cell))).unwrap_or(false)
    }

    /// Repeats `work` on an ended run until it comes back clean, and reports each failure on the way.
    fn retry<T>(&self, remains: Remains, mut work: impl FnMut(&dyn AnyPool<W>) -> Result<T, Cause>) -> Option<T> {
        let pool = self.core.pools.get(remains.pool);
        (0..MAX_RETRIES).find_map(|_| {
            let result = catch(|| work(pool)).and_then(|result| result);
            result.map_err(|cause| self.core.failures.report(self.failure(remains, cause))).ok()
        })
    }

    #[inline]
    fn release(&self, remains: Remains) {
        if let Err(cause) = catch(|| self.core.pools.get(remains.pool).release(remains.cell)) {
            self.core.failures.report(Failure::new(remains.id, "drop", cause));
        }
    }

    /// Runs the cleanups owed, except those that a call further out is already working through.
    #[inline(always)]
    pub(super) fn pay_cleanups(&self, world: &mut W) {
        if self.book().owed.len() > self.core.claimed_cleanups.get() {
            self.pay_unclaimed_cleanups(world);
        }
    }

    #[cold]
    fn pay_unclaimed_cleanups(&self, world: &mut W) {
        let core = &*self.core;
        let (first, starts) = (core.claimed_cleanups.get(), core.starts.get());
        let outer = mem::replace(&mut self.book_mut().current, NONE);
        while self.book().owed.len() > first {
            let end = self.book().owed.len();
            core.claimed_cleanups.set(end);
            (first..end).for_each(|index| self.clean_up(index, world));
            self.book_mut().owed.drain(first..end);
            // Cleanups that keep starting and stopping more of their kind are a runaway chain too.
            core.starts.set(core.starts.get() + 1);
        }
        core.claimed_cleanups.set(first);
        core.starts.set(starts);
        self.book_mut().current = outer;
    }

    /// When one cleanup starts a coroutine whose own comes later, that one goes first. Or it would undo the new run.
    fn pay_claimed_cleanup(&self, id: CoroutineId, world: &mut W) {
        let owed = self.book().owed.iter().position(|remains| remains.id == id);
        if let Some(index) = owed.filter(|_| !self.is_runaway()) {
            let _nesting = Nesting::new(&self.core.starts);
            let outer = mem::replace(&mut self.book_mut().current, NONE);
            self.clean_up(index, world);
            self.book_mut().current = outer;
        }
    }

    /// Runs the cleanups at `index` among those owed, unless they have begun. The entry stays, with its id struck out.
    fn clean_up(&self, index: usize, world: &mut W) {
        let remains = self.book().owed[index];
        if mem::replace(&mut self.book_mut().owed[index].id, CoroutineId::NONE) == CoroutineId::NONE {
            return;
        }
        if self.halt(remains) {
            let now = self.time();
            self.retry(remains, |pool| {
                let mut cx = Context::new(&now, Some(self));
                pool.clean_up(remains.cell, world, &mut cx);
                cx.fault.map_or(Ok(()), |reason| Err(Cause::broke_rule(reason)))
            });
        }
        self.release(remains);
    }
}
