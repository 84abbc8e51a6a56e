//! Starting a run, and what may come of a resume: a wait, an end, a failure or a restart.

use core::cell::RefMut;

use super::failure::{Cause, catch};
use super::pool::Exit;
use super::table::{EndedRun, Innermost, Pause, Run, Suspension, Table};
use super::{CoroutineId, Failure, Group, Nesting, Outcome, Scheduler};
use crate::protocol::{Context, Info, Inspector, WaitOp, WorldKind};
use crate::time::{Shift, Time};

/// How many coroutines may be starting one another at once.
pub(super) const MAX_NESTED_STARTS: u32 = 64;

const RUNAWAY: &str = "coroutines were starting each other more than 64 deep; \
                       use `spawn`, or yield before the next start, to break the chain";
const _: () = assert!(MAX_NESTED_STARTS == 64, "the message states the depth");

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Takes a slot for a coroutine of `pool`, unless its script is refused or its group has been removed.
    #[inline(always)]
    pub(super) fn admit(&self, pool: u16, group: Option<Group>) -> Option<(RefMut<'_, Table>, u32)> {
        if self.core.require_clone && self.refuses(pool) {
            return None;
        }
        let mut table = self.table_mut();
        let group = match group {
            Some(group) => Some(table.find_group(group)?),
            None => None,
        };
        let slot = table.admit(pool, group);
        Some((table, slot))
    }

    /// Reports a script that lacks the `clone` option, and tells whether this one does.
    fn refuses(&self, pool: u16) -> bool {
        let Some(name) = self.core.pools.get(pool).blocked_by() else { return false };
        let cause = Cause::broke_rule("this scheduler requires every coroutine to have `#[coroutine(clone)]`");
        self.core.failures.report(Failure::new(CoroutineId::NONE, name, cause));
        true
    }

    /// Drops a call that has been put in a cell and will not run.
    #[cold]
    pub(super) fn discard(&self, pool: u16, cell: u32) {
        self.core.failures.catch_panic("drop", || self.core.pools.get(pool).cells().release(cell));
    }

    /// Begins a run of the coroutine in `slot` from the call in `cell`, and takes it to its first yield.
    #[inline(always)]
    pub(super) fn launch(&self, mut table: RefMut<'_, Table>, slot: u32, cell: u32, world: &mut K::World<'_>) {
        let run = table.begin_run(slot, cell);
        if self.is_runaway() {
            return self.refuse_runaway(table, slot);
        }
        let _nesting = Nesting::new(&self.core.starts);
        let (outer, now) = (table.set_innermost(Innermost::run(run)), table.now());
        drop(table);

        let mut cx = Context::new(&now, Some(self));
        let pool = self.core.pools.get(run.pool);
        let exit = catch(|| pool.start(cell, world, &mut cx)).unwrap_or_else(Exit::Failed);
        let mut table = self.table_mut();
        table.set_innermost(outer);
        let queued = matches!(exit, Exit::NextFrame) && table.try_queue_newcomer(slot);
        drop(table);
        if !queued {
            self.handle_exit(run, exit, &cx, world);
        }
        self.run_pending_cleanups(world);
    }

    /// Resumes a run that is in no queue and has been marked as executing.
    #[cold]
    pub(super) fn resume_outside_queue(&self, run: Run, mut table: RefMut<'_, Table>, world: &mut K::World<'_>) {
        let (outer, now) = (table.set_innermost(Innermost::run(run)), table.now());
        drop(table);
        let mut cx = Context::new(&now, Some(self));
        let exit = catch(|| self.core.pools.get(run.pool).resume(run.cell, world, &mut cx));
        self.table_mut().set_innermost(outer);
        self.handle_exit(run, exit.unwrap_or_else(Exit::Failed), &cx, world);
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
    fn refuse_runaway(&self, mut table: RefMut<'_, Table>, slot: u32) {
        let ended = table.end_run(slot, Outcome::Failed);
        drop(table);
        let failure = Failure::new(ended.id, self.name_of_ended(ended), Cause::broke_rule(RUNAWAY));
        self.release(ended);
        self.core.failures.report(failure);
    }

    /// Starts a registered coroutine, unless it has a run or has been unregistered.
    pub(super) fn start_registered(&self, id: CoroutineId, paused: bool, world: &mut K::World<'_>) {
        self.run_pending_cleanups(world);
        self.run_cleanup_of(id, world);
        let mut table = self.table_mut();
        let Some(slot) = table.find(id) else { return };
        if table.run_of(slot).is_some() {
            return table.note_restart(slot);
        }
        let (pool, call) = (table.start_of(slot).pool(), table.call_of(slot).expect("it has no run"));
        drop(table);

        let cell = match catch(|| self.core.pools.instantiate(pool, call)) {
            Ok(cell) => cell,
            Err(cause) => return self.core.failures.report(Failure::new(id, "clone", cause)),
        };
        // Cloning the arguments ran the user's code, which may have started or freed this coroutine.
        let mut table = self.table_mut();
        if table.find(id).is_some() && table.run_of(slot).is_none() {
            table.set_pause(slot, Pause::Own, paused);
            self.launch(table, slot, cell, world);
        } else {
            drop(table);
            self.discard(pool, cell);
        }
    }

    /// Deals with a run that has just been resumed, and is in no queue.
    #[inline(never)]
    pub(super) fn handle_exit(&self, run: Run, exit: Exit, cx: &Context<'_>, world: &mut K::World<'_>) {
        let broke_rule = |reason| Exit::Failed(Cause::broke_rule(reason));
        let exit = match (exit, cx.fault) {
            (ended @ (Exit::Finished | Exit::Failed(_)), _) => ended,
            (_, Some(reason)) => broke_rule(reason),
            (_, None) => match self.table_mut().suspend(run.slot, &cx.request, cx.interval_deadline) {
                Suspension::Filed => return,
                Suspension::Frozen(shift) => return self.shift(run, &shift),
                Suspension::Stopped => Exit::Waits,
                Suspension::Failed(reason) => broke_rule(reason),
            },
        };
        self.end(run.slot, exit, world);
    }

    /// Moves the deadlines inside the state of a run. That runs none of the user's code.
    pub(super) fn shift(&self, run: Run, shift: &Shift) {
        self.core.pools.get(run.pool).with_pending(run.cell, &mut |pending| pending.visit_waits(WaitOp::Shift(shift)));
    }

    /// Ends the run that was executing in `slot`.
    fn end(&self, slot: u32, exit: Exit, world: &mut K::World<'_>) {
        let mut table = self.table_mut();
        let noted = table.noted(slot);
        let outcome = match exit {
            Exit::Failed(_) => Outcome::Failed,
            _ if noted.stop => Outcome::Stopped,
            _ => Outcome::Finished,
        };
        let ended = table.end_run(slot, outcome);
        drop(table);

        match exit {
            Exit::Finished | Exit::Skipped => {}
            Exit::NextFrame | Exit::Waits => self.dispose(ended),
            Exit::Failed(cause) => {
                let failure = Failure::new(ended.id, self.name_of_ended(ended), cause);
                self.dispose(ended);
                self.run_pending_cleanups(world);
                self.core.failures.report(failure);
            }
        }
        if noted.restart {
            self.start_registered(ended.id, noted.pause, world);
        }
    }

    /// The name that a failure of this run is reported under. A call that has not begun is begun to find it.
    #[cold]
    pub(super) fn name_of_ended(&self, ended: EndedRun) -> &'static str {
        let pool = self.core.pools.get(ended.start.pool());
        let look_inside = || {
            let mut names = Names::default();
            pool.begin(ended.cell, &mut Context::by_hand(&Time::new()));
            pool.with_pending(ended.cell, &mut |pending| pending.inspect(&mut names));
            names.function.or(names.outermost).unwrap_or("(unnamed)")
        };
        pool.name().unwrap_or_else(|| catch(look_inside).unwrap_or("unknown"))
    }
}

/// Finds the outermost coroutine function in a run, which may lie inside combinators.
#[derive(Default)]
struct Names {
    outermost: Option<&'static str>,
    function: Option<&'static str>,
}

impl Inspector for Names {
    fn enter(&mut self, name: &'static str) {
        self.outermost.get_or_insert(name);
    }

    fn locate(&mut self, info: &'static Info, _: Option<usize>) {
        self.function.get_or_insert(info.name);
    }
}
