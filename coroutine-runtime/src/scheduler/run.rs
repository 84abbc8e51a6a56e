//! Starting a run, and what may come of a resume: a wait, an end, a failure or a restart.

use core::cell::RefMut;

use super::failure::{Cause, catch};
use super::pool::{Driver, Exit, Report};
use super::table::{Address, Innermost, Pause, Run, Suspension, Table};
use super::{CoroutineId, Failure, Group, Nesting, Outcome, Scheduler};
use crate::protocol::{WaitOp, WorldKind};
use crate::time::{Request, Shift, Time, Wait};

/// How many coroutines may be starting one another at once.
pub(super) const MAX_NESTED_STARTS: u32 = 64;

const RUNAWAY: &str = "coroutines were starting each other more than 64 deep; \
                       use `spawn`, or yield before the next start, to break the chain";
const _: () = assert!(MAX_NESTED_STARTS == 64, "the message states the depth");

/// Why a run that was executing ends.
pub(super) enum End {
    /// Its cell is already free.
    Returned,
    Stopped,
    Failed(Cause),
}

/// Resumes one run.
pub(super) type Step<'s, W, K> = dyn Fn(&mut <K as WorldKind<W>>::World<'_>, &mut Driver<'_>) -> Exit + 's;

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Lends the table and finds the group for a new coroutine of `pool`, unless its script is refused or its group has
    /// been removed.
    #[inline(always)]
    pub(super) fn accept(&self, pool: u16, group: Option<Group>) -> Option<(RefMut<'_, Table>, Option<u32>)> {
        if self.core.require_clone && self.refuses(pool) {
            return None;
        }
        let table = self.table_mut();
        let group = match group {
            Some(group) => Some(table.find_group(group)?),
            None => None,
        };
        Some((table, group))
    }

    /// Reports a script that lacks the `clone` option, and tells whether this one does.
    fn refuses(&self, pool: u16) -> bool {
        let Some(name) = self.pools().get(pool).blocked_by() else { return false };
        let cause = Cause::broke_rule("this scheduler requires every coroutine to have `#[coroutine(clone)]`");
        self.core.failures.report(Failure::new(CoroutineId::NONE, name, cause));
        true
    }

    /// Drops a call that has been put in a cell and will not run.
    #[cold]
    pub(super) fn discard(&self, pool: u16, cell: u32) {
        self.core.failures.catch_panic("drop", || self.pools().get(pool).cells().release(cell));
    }

    /// Takes a run that has just begun to its first yield. `first_step` is a direct way to resume it, if there is one.
    #[inline(always)]
    pub(super) fn launch(
        &self,
        table: RefMut<'_, Table>,
        run: Run,
        world: &mut K::World<'_>,
        first_step: Option<&Step<'_, W, K>>,
    ) {
        if self.is_runaway() {
            return self.refuse_runaway(table, run.slot);
        }
        let _nesting = Nesting::new(&self.core.starts);
        match first_step {
            Some(step) if !run.has_own_clock && self.hook().is_none() => self.resume_by(table, run, world, step),
            _ => self.resume_outside_queue(table, run.slot, world),
        }
        self.run_pending_cleanups(world);
    }

    /// Resumes a run that is in no queue and has been marked as executing, whatever its clocks and the hook.
    ///
    /// It is apart from the common start, whose driver can then stay in registers.
    #[cold]
    #[inline(never)]
    pub(super) fn resume_outside_queue(&self, table: RefMut<'_, Table>, slot: u32, world: &mut K::World<'_>) {
        let run = table.run_of(slot).expect("it has a run");
        let pools = self.pools();
        let (pool, address) = (pools.get(run.pool), run.cell | if run.has_own_clock { Address::OWN_CLOCK } else { 0 });
        self.resume_by(table, run, world, &|world, driver| {
            self.resume_hooked(slot, world, driver, &|world, driver| pool.resume(address, world, driver))
        });
    }

    #[inline(always)]
    fn resume_by(&self, mut table: RefMut<'_, Table>, run: Run, world: &mut K::World<'_>, step: &Step<'_, W, K>) {
        let (outer, now) = (table.set_innermost(Innermost::run(run)), table.now());
        drop(table);
        let mut driver = self.driver(&now);
        let exit = self
            .catch_resume(
                Some(run.slot),
                #[inline(always)]
                || step(world, &mut driver),
            )
            .unwrap_or_else(|cause| driver.failed(cause));
        let mut table = self.core.shared.table.write_again();
        table.set_innermost(outer);
        if !(matches!(exit, Exit::NextFrame) && table.try_queue_for_next_frame(run.slot)) {
            drop(table);
            self.handle_exit(run.slot, driver.into_report(exit), world);
        }
    }

    #[inline(always)]
    pub(super) fn driver<'a>(&'a self, now: &'a Time) -> Driver<'a> {
        Driver::new(now, self, self.core.max_instant_yields.get())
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
        let (ended, had_mail) = (table.end_run(slot, Outcome::Failed), table.note_emptied(slot));
        drop(table);
        had_mail.then(|| self.drop_mail(slot));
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

        let cell = match catch(|| self.pools().instantiate(pool, call)) {
            Ok(cell) => cell,
            Err(cause) => return self.core.failures.report(Failure::new(id, "clone", cause)),
        };
        // Cloning the arguments ran the user's code, which may have started or freed this coroutine.
        let mut table = self.table_mut();
        if table.find(id).is_some() && table.run_of(slot).is_none() {
            table.set_pause(slot, Pause::Own, paused);
            let run = table.begin_run(slot, cell);
            self.launch(table, run, world, None);
        } else {
            drop(table);
            self.discard(pool, cell);
        }
    }

    /// Deals with a run that has just been resumed, and is in no queue.
    #[inline(never)]
    pub(super) fn handle_exit(&self, slot: u32, report: Report, world: &mut K::World<'_>) {
        let end = match report {
            Report::Returned => End::Returned,
            Report::Failed(cause) => End::Failed(cause),
            Report::Yielded(Request::Wait(Wait::Secs(secs)), _) if self.table_mut().try_sleep(slot, secs) => return,
            Report::Yielded(request, last_interval) => {
                let suspension = self.table_mut().suspend(slot, &request, last_interval);
                match suspension {
                    Suspension::Filed => return,
                    Suspension::Frozen(shift) => return self.shift(slot, &shift),
                    Suspension::Stopped => End::Stopped,
                    Suspension::Failed(reason) => End::Failed(Cause::broke_rule(reason)),
                }
            }
        };
        self.end(slot, end, world);
    }

    /// Moves the deadlines inside the state of a run. That runs none of the user's code.
    pub(super) fn shift(&self, slot: u32, shift: &Shift) {
        let run = self.table().run_of(slot).expect("it has a run");
        self.visit_waits(run, WaitOp::Shift(shift));
    }

    /// Applies `op` to every wait in the state of a run, if that has begun.
    pub(super) fn visit_waits(&self, run: Run, op: WaitOp<'_>) {
        self.pools().get(run.pool).with_pending(run.cell, &mut |pending| pending.visit_waits(op));
    }

    /// Ends the run that was executing in `slot`.
    pub(super) fn end(&self, slot: u32, end: End, world: &mut K::World<'_>) -> Outcome {
        let mut table = self.table_mut();
        let noted = table.noted(slot);
        let outcome = match end {
            End::Failed(_) => Outcome::Failed,
            _ if noted.stop => Outcome::Stopped,
            _ => Outcome::Finished,
        };
        // A restart has emptied the mailbox already, and what has come since is for the next run.
        let (ended, had_mail) = (table.end_run(slot, outcome), !noted.restart && table.note_emptied(slot));
        drop(table);
        had_mail.then(|| self.drop_mail(slot));

        match end {
            End::Returned => {}
            End::Stopped => self.dispose(ended),
            End::Failed(cause) => {
                let failure = Failure::new(
                    ended.id,
                    self.name_of_ended(ended),
                    cause.traced(|| self.trace_of(ended.start.pool(), ended.cell)),
                );
                self.dispose(ended);
                self.run_pending_cleanups(world);
                self.core.failures.report(failure);
            }
        }
        if noted.restart {
            self.start_registered(ended.id, noted.pause, world);
        }
        outcome
    }
}
