//! The loop of a pass.
//!
//! Most turns end in a wait or a return, which only the table has to know of. Those follow one another in a fast loop,
//! under one `catch_unwind`. A turn after which the user's code has to run, or which changed the queue, leaves that
//! loop for [`Scheduler::handle_exit`].

use alloc::vec::Vec;
use core::mem;

use super::pool::{AnyPool, Driver, Exit, Pools};
use super::table::{NextTurns, SharedTable, Turn};
use super::{Core, Scheduler};
use crate::generated::rarely;
use crate::protocol::WorldKind;

/// This many turns of one type in a row go to that pool's own loop.
const STREAK: usize = 6;

/// How many turns of mixed types are taken before looking for a streak again. Looking at every turn would be one more
/// branch to mispredict.
const MIXED_TURNS: usize = 128;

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
                    let mut driver = self.driver(&now);
                    let exit =
                        self.catch_resume(None, || self.take_turns(&mut turns[next..end], world, &mut driver).err());
                    let Some(exit) = exit.unwrap_or_else(|cause| Some(driver.failed(cause))) else {
                        table.end_turns();
                        next = end;
                        continue;
                    };
                    let run;
                    (run, next) = table.leave_turn(turns);
                    self.handle_exit(run.slot, driver.into_report(exit), world);
                }
                NextTurns::Rejoined(run) => self.resume_outside_queue(self.table_mut(), run.slot, world),
                NextTurns::Done => break,
            }
            self.run_pending_cleanups(world);
        }
        pass.complete = true;
    }

    /// The fast loop. An `Err` is the exit of a turn that it could not end.
    #[inline]
    fn take_turns(
        &self,
        mut turns: &mut [Turn],
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Result<(), Exit> {
        if let Some(hook) = self.hook() {
            return hook.take_turns(self, turns, world, driver);
        }
        let pools = &*self.pools();
        while let Some(pool) = turns.first().map(Turn::pool) {
            let (len, core) = (turns.len(), &*self.core);
            let is_streak = |first: &[Turn; STREAK]| first.iter().fold(true, |same, turn| same & (turn.pool() == pool));
            let taken = if turns.first_chunk().is_some_and(is_streak) {
                len - pools.get(pool).take_turns(turns, &core.shared.table, world, driver)?
            } else {
                let taken = len.min(MIXED_TURNS);
                core.take_mixed_turns(pools, &mut turns[..taken], world, driver)?;
                taken
            };
            turns = &mut turns[taken..];
        }
        Ok(())
    }
}

impl<W, K: WorldKind<W>> Core<W, K> {
    /// Takes turns of any types, with one indirect call each.
    #[inline(never)]
    fn take_mixed_turns(
        &self,
        pools: &Pools<W, K>,
        mut turns: &mut [Turn],
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Result<(), Exit> {
        let mut upcoming = pools.get(turns[0].pool());
        // Four at a time. With a single call site, the time swings by a third with where the linker puts the loop.
        while let Some([a, b, c, d, after]) = turns.first_chunk_mut() {
            // Each pool is found a turn early, so that a mispredicted call does not have to wait for those loads too.
            self.take_turn(mem::replace(&mut upcoming, pools.get(b.pool())), a, world, driver)?;
            self.take_turn(mem::replace(&mut upcoming, pools.get(c.pool())), b, world, driver)?;
            self.take_turn(mem::replace(&mut upcoming, pools.get(d.pool())), c, world, driver)?;
            self.take_turn(mem::replace(&mut upcoming, pools.get(after.pool())), d, world, driver)?;
            turns = &mut turns[4..];
        }
        turns.iter_mut().try_for_each(|turn| self.take_turn(pools.get(turn.pool()), turn, world, driver))
    }

    #[inline(always)]
    fn take_turn(
        &self,
        pool: &dyn AnyPool<W, K>,
        turn: &mut Turn,
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Result<(), Exit> {
        self.shared.table.begin_turn(turn);
        let exit = pool.resume(turn.address().0, world, driver);
        if end_turn(&self.shared.table, turn, exit, driver) { Ok(()) } else { Err(exit) }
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
