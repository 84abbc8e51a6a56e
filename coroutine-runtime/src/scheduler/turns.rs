//! The loop of a pass.
//!
//! Most turns end in a wait or a return, which only the table has to know of. Those follow one another in a fast loop,
//! under one `catch_unwind`. A turn after which the user's code has to run, or which changed the queue, leaves that loop
//! for [`Scheduler::handle_exit`].

use alloc::vec::Vec;
use core::mem;

use super::Scheduler;
use super::failure::catch;
use super::pool::{Driver, Exit};
use super::table::{NextTurns, Run, SharedTable, Turn};
use crate::generated::rarely;
use crate::protocol::WorldKind;

/// This many turns of one type in a row go to that pool's own loop.
const STREAK: usize = 6;

/// How many turns of mixed types are taken before looking for a streak again. Looking at every turn would be one more
/// branch to mispredict.
const MIXED_TURNS: usize = 64;

/// The turns of the running pass. They go back to the table however it ends.
struct RunningPass<'a> {
    table: &'a SharedTable,
    turns: Vec<Turn>,
    complete: bool,
}

impl Drop for RunningPass<'_> {
    #[inline]
    fn drop(&mut self) {
        self.table.end_pass(mem::take(&mut self.turns), self.complete);
    }
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Gives everyone in the pass that has begun their turn, and ends it.
    pub(super) fn run_turns(&self, turns: Vec<Turn>, world: &mut K::World<'_>) {
        let table = &self.core.shared.table;
        let mut pass = RunningPass { table, turns, complete: false };
        let (turns, now, mut next) = (&mut pass.turns[..], self.time(), 0);
        loop {
            let next_turns = table.write().next_turns(turns, next);
            match next_turns {
                NextTurns::Until(end) => {
                    let mut driver = Driver::new(&now, self);
                    let exit = catch(|| self.take_turns(&mut turns[next..end], world, &mut driver).err());
                    let Some(exit) = exit.unwrap_or_else(|cause| Some(driver.failed(cause))) else {
                        table.end_turns();
                        next = end;
                        continue;
                    };
                    let run;
                    (run, next) = table.leave_turn(turns);
                    self.handle_exit(run, exit, &mut driver, world);
                }
                NextTurns::Rejoined(run) => self.take_rejoined_turn(run, world),
                NextTurns::Done => break,
            }
            self.run_pending_cleanups(world);
        }
        pass.complete = true;
    }

    #[cold]
    fn take_rejoined_turn(&self, run: Run, world: &mut K::World<'_>) {
        let pool = self.core.pools.get(run.pool);
        self.resume_outside_queue(self.table_mut(), run, world, &|world, driver| pool.resume(run.cell, world, driver));
    }

    /// The fast loop. An `Err` is the exit of a turn that it could not end.
    #[inline]
    fn take_turns(
        &self,
        mut turns: &mut [Turn],
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Result<(), Exit> {
        while let Some(pool) = turns.first().map(Turn::pool) {
            let taken = if turns.iter().take(STREAK).fold(true, |same, turn| same & (turn.pool() == pool)) {
                self.core.pools.get(pool).take_turns(turns, &self.core.shared.table, world, driver)?
            } else {
                let len = turns.len().min(MIXED_TURNS);
                self.take_mixed_turns(&mut turns[..len], world, driver)?;
                len - 1
            };
            turns = &mut turns[taken..];
        }
        Ok(())
    }

    /// Takes all of `turns` but the last, with one indirect call each.
    #[inline(never)]
    fn take_mixed_turns(
        &self,
        mut turns: &mut [Turn],
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Result<(), Exit> {
        let (pools, table) = (&self.core.pools, &self.core.shared.table);
        let mut upcoming = pools.get(turns[0].pool());
        macro_rules! take_turn {
            () => {
                let [turn, after, ..] = turns else { return Ok(()) };
                // Found a turn early, so that a mispredicted call does not have to wait for those loads too.
                let pool = mem::replace(&mut upcoming, pools.get(after.pool()));
                table.begin_turn(turn);
                let exit = pool.resume(turn.cell(), world, driver);
                if !end_turn(table, turn, exit, driver) {
                    return Err(exit);
                }
                turns = &mut turns[1..];
            };
        }
        // With a single call site, the time swings by a third or more with where the linker puts this loop.
        loop {
            take_turn!();
            take_turn!();
            take_turn!();
            take_turn!();
        }
    }
}

/// Ends the turn that is under way, unless that takes the slow path.
#[inline]
pub(super) fn end_turn(table: &SharedTable, turn: &mut Turn, exit: Exit, driver: &Driver<'_>) -> bool {
    // Not a `match`, whose jump table would be a second indirect branch in every turn.
    if matches!(exit, Exit::NextFrame) && table.is_turn_plain() {
        return true;
    }
    rarely();
    end_turn_in_table(table, turn, exit, driver)
}

/// Each of the common cases has a function of its own, which needs few registers.
#[inline]
fn end_turn_in_table(table: &SharedTable, turn: &mut Turn, exit: Exit, driver: &Driver<'_>) -> bool {
    match exit {
        Exit::Finished => table.try_finish_turn(turn),
        Exit::Secs(secs) => table.try_sleep_turn(turn, secs),
        _ => end_other_turn(table, turn, exit, driver),
    }
}

#[inline(never)]
fn end_other_turn(table: &SharedTable, turn: &mut Turn, exit: Exit, driver: &Driver<'_>) -> bool {
    match driver.request(exit) {
        Some((request, last_interval)) => table.try_yield_turn(turn, &request, last_interval),
        None => matches!(exit, Exit::Skipped),
    }
}
