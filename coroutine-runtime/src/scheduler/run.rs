//! Starting a run, and what may come of a resume: a wait, an end, a failure or a restart.

use core::mem;

use super::book::{EndedRun, Flags, Suspension, Turn};
use super::failure::{Cause, catch};
use super::pool::Exit;
use super::{CoroutineId, Failure, Nesting, Outcome, Scheduler};
use crate::protocol::{Context, WorldKind};

/// How many coroutines may be starting one another at once.
const MAX_NESTED_STARTS: u32 = 64;

const RUNAWAY: &str = "coroutines were starting each other more than 64 deep; \
                       use `spawn`, or yield before the next start, to break the chain";
const _: () = assert!(MAX_NESTED_STARTS == 64, "the message states the depth");

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Begins a run of the coroutine in `slot`, and has `first_step` take it to its first yield.
    #[inline(always)]
    pub(super) fn launch(
        &self,
        slot: u32,
        cell: u32,
        world: &mut K::World<'_>,
        first_step: impl FnOnce(&mut K::World<'_>, &mut Context<'_>) -> Exit,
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
            self.handle_exit(turn, exit, &cx, world);
        }
        self.run_pending_cleanups(world);
    }

    /// Whether the next start has to be refused.
    ///
    /// Once a chain of starts has reached the limit, every later start in it is refused too. Otherwise a coroutine
    /// that starts two of itself would take 2^64 starts to stop.
    #[inline(always)]
    pub(super) fn is_runaway(&self) -> bool {
        let core = &*self.core;
        let depth = core.starts.get();
        core.runaway.set(depth > 0 && (depth >= MAX_NESTED_STARTS || core.runaway.get()));
        core.runaway.get()
    }

    #[cold]
    pub(super) fn refuse_runaway(&self, slot: u32, cell: u32) {
        self.book_mut().begin_run(slot, cell);
        let ended = self.book_mut().end_run(slot, Outcome::Failed);
        let failure = self.failure(ended, Cause::broke_rule(RUNAWAY));
        self.release(ended);
        self.core.failures.report(failure);
    }

    /// Starts a registered coroutine, unless it has a run or has been unregistered.
    pub(super) fn start_registered(&self, id: CoroutineId, paused: bool, world: &mut K::World<'_>) {
        self.run_pending_cleanups(world);
        self.run_claimed_cleanup(id, world);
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
        // Cloning the arguments ran the user's code, which may have started or freed this coroutine.
        let idle = self.book().find(id).is_some() && !self.book().entries[slot].is_live();
        if !idle {
            self.core.failures.catch_panic("drop", || pool.release(cell));
        } else if self.is_runaway() {
            self.refuse_runaway(slot, cell);
        } else {
            self.book_mut().entries[slot].flags.set(Flags::OWN_PAUSE, paused);
            self.launch(slot, cell, world, |world, cx| pool.resume(cell, world, cx));
        }
    }

    /// Deals with a coroutine whose resume has just come back.
    #[inline(never)]
    pub(super) fn handle_exit(&self, turn: Turn, exit: Exit, cx: &Context<'_>, world: &mut K::World<'_>) {
        let broke_rule = |reason| Exit::Failed(Cause::broke_rule(reason));
        let exit = match (exit, cx.fault) {
            (ended @ (Exit::Finished | Exit::Failed(_)), _) => ended,
            (_, Some(reason)) => broke_rule(reason),
            (_, None) => match self.book_mut().suspend(turn.slot, &cx.request, cx.interval_deadline) {
                Suspension::Filed => return,
                Suspension::Frozen(shift) => return self.core.pools.get(turn.pool).shift(turn.cell, &shift),
                Suspension::Stopped => Exit::Waits,
                Suspension::Failed(reason) => broke_rule(reason),
            },
        };
        self.end(turn.slot, exit, world);
    }

    /// Ends the run that was executing in `slot`.
    fn end(&self, slot: u32, exit: Exit, world: &mut K::World<'_>) {
        let mut book = self.book_mut();
        let flags = book.entries[slot].flags;
        let outcome = match exit {
            Exit::Failed(_) => Outcome::Failed,
            _ if flags.any(Flags::STOP) => Outcome::Stopped,
            _ => Outcome::Finished,
        };
        let ended = book.end_run(slot, outcome);
        drop(book);

        match exit {
            Exit::Finished => {}
            Exit::NextFrame | Exit::Waits => self.dispose(ended),
            Exit::Failed(cause) => {
                let failure = self.failure(ended, cause);
                self.dispose(ended);
                self.run_pending_cleanups(world);
                self.core.failures.report(failure);
            }
        }
        if flags.any(Flags::RESTART) {
            self.start_registered(ended.id, flags.any(Flags::OWN_PAUSE), world);
        }
    }

    #[cold]
    pub(super) fn failure(&self, ended: EndedRun, cause: Cause) -> Failure {
        let name = catch(|| self.core.pools.get(ended.pool).name(ended.cell));
        Failure::new(ended.id, name.unwrap_or("unknown"), cause)
    }
}
