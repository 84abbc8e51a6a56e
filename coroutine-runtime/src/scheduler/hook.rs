//! Running an engine's code around each resume and each cleanup.

use alloc::boxed::Box;

use super::failure::{Cause, catch};
use super::pool::{Driver, Exit};
use super::run::Step;
use super::table::{EndedRun, Turn};
use super::turns::end_turn;
use super::{Failure, Scheduler};
use crate::protocol::{Owned, WorldKind};

const NOT_CALLED: &str = "the hook given to `around_resume` returned without calling `resume`";

/// What the hook of [`Scheduler::around_resume`] is told of the coroutine that is about to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resumption {
    /// The [owner](Scheduler::new_owned_group) of its group, even if that group has just been removed.
    pub owner: Option<u64>,
    /// What the hook returned the last time, or `None` in the first step of a run. A snapshot holds it. A save does
    /// not, so it is zero after a load.
    pub stamp: Option<u64>,
}

/// Resumes one coroutine, or runs its cleanups.
type Work<'a, W, K> = dyn FnMut(&mut <K as WorldKind<W>>::World<'_>) + 'a;

/// A trait, so that a program with no hook compiles none of this.
pub(super) trait Hook<W, K: WorldKind<W>> {
    /// Has `step` resume the run in `slot`, which is executing.
    fn resume(
        &self,
        scheduler: &Scheduler<W, K>,
        slot: u32,
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
        step: &Step<'_, W, K>,
    ) -> Exit;

    /// In place of the fast loop of a pass.
    fn take_turns(
        &self,
        scheduler: &Scheduler<W, K>,
        turns: &mut [Turn],
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Result<(), Exit>;

    /// `work` runs whatever the hook does, since a cleanup must not be lost.
    fn clean_up(
        &self,
        scheduler: &Scheduler<W, K>,
        ended: EndedRun,
        world: &mut K::World<'_>,
        work: &mut Work<'_, W, K>,
    );
}

impl<W> Scheduler<W> {
    /// Has `hook` wrap each resume of a coroutine, and the `finally` cleanups of each one that is stopped.
    ///
    /// The hook has to call its last argument once. It may call the scheduler, and is entered again if a script starts
    /// another. What it returns is the [`stamp`](Resumption::stamp) that it gets at that coroutine's next resume. A
    /// panic in it is a [`Failure`], which ends the coroutine only if that has yet to be resumed.
    ///
    /// ```
    /// use coroutine_runtime::{self as co, Scheduler};
    ///
    /// #[co::coroutine]
    /// fn idle() {
    ///     loop {
    ///         yield_!();
    ///     }
    /// }
    ///
    /// let (sched, mut turns) = (Scheduler::<u64>::new(), 0);
    /// sched.around_resume(|resumption, turns, resume| {
    ///     *turns = resumption.stamp.unwrap_or(0) + 1;
    ///     resume(turns);
    ///     *turns
    /// });
    /// sched.execute_once(idle(), &mut turns);
    /// sched.tick(0.1, &mut turns);
    /// assert_eq!(turns, 2);
    /// ```
    ///
    /// # Panics
    ///
    /// If the scheduler has a hook already.
    #[track_caller]
    pub fn around_resume(&self, hook: impl Fn(Resumption, &mut W, &mut dyn FnMut(&mut W)) -> u64 + 'static) {
        let is_first = self.core.hook.set(Box::new(hook)).is_ok();
        assert!(is_first, "a scheduler has one `around_resume` hook, and this one's is taken: merge the two");
    }
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    #[inline(always)]
    pub(super) fn hook(&self) -> Option<&dyn Hook<W, K>> {
        self.core.hook.get().map(|hook| &**hook)
    }

    /// Has `step` resume the run in `slot`, inside the hook if there is one.
    pub(super) fn resume_hooked(
        &self,
        slot: u32,
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
        step: &Step<'_, W, K>,
    ) -> Exit {
        match self.hook() {
            Some(hook) => hook.resume(self, slot, world, driver, step),
            None => step(world, driver),
        }
    }
}

impl<W: 'static, F: Fn(Resumption, &mut W, &mut dyn FnMut(&mut W)) -> u64> Hook<W, Owned> for F {
    #[inline(always)]
    fn resume(
        &self,
        scheduler: &Scheduler<W>,
        slot: u32,
        world: &mut W,
        driver: &mut Driver<'_>,
        step: &Step<'_, W, Owned>,
    ) -> Exit {
        let table = &scheduler.core.shared.table;
        let (resumption, mut exit) = (table.resumption(slot), None);
        // The script's panic is caught inside, so any that is caught here is the hook's.
        let stamp = catch(|| {
            self(resumption, world, &mut |world| {
                assert!(exit.is_none(), "the hook given to `around_resume` called `resume` twice");
                let result = scheduler.catch_resume(Some(slot), || step(world, driver));
                exit = Some(result.unwrap_or_else(|cause| driver.failed(cause)));
            })
        });
        let next = Resumption { stamp: stamp.as_ref().ok().copied().or(resumption.stamp), ..resumption };
        table.set_resumption(slot, next);
        match (exit, stamp) {
            (Some(exit), Ok(_)) => exit,
            (Some(exit), Err(cause)) => {
                let id = scheduler.table().id(slot);
                scheduler.core.failures.report(Failure::new(id, "around_resume", cause));
                exit
            }
            (None, Ok(_)) => driver.broke_rule(NOT_CALLED),
            (None, Err(cause)) => driver.failed(cause),
        }
    }

    fn take_turns(
        &self,
        scheduler: &Scheduler<W>,
        turns: &mut [Turn],
        world: &mut W,
        driver: &mut Driver<'_>,
    ) -> Result<(), Exit> {
        let (table, pools) = (&scheduler.core.shared.table, &*scheduler.pools());
        for turn in turns.iter_mut().filter(|turn| !turn.is_tombstone()) {
            let (slot, pool, address) = (turn.slot(), pools.get(turn.pool()), turn.address());
            table.begin_turn(turn);
            let exit =
                self.resume(scheduler, slot, world, driver, &|world, driver| pool.resume(address.0, world, driver));
            if !end_turn(table, turn, exit, driver) {
                return Err(exit);
            }
        }
        Ok(())
    }

    fn clean_up(&self, scheduler: &Scheduler<W>, ended: EndedRun, world: &mut W, work: &mut Work<'_, W, Owned>) {
        let mut work = Some(work);
        let result =
            catch(|| self(ended.resumption, world, &mut |world| work.take().into_iter().for_each(|work| work(world))));
        let skipped = work.map(|work| work(world)).map(|()| Cause::broke_rule(NOT_CALLED));
        if let Some(cause) = result.err().or(skipped) {
            scheduler.core.failures.report(Failure::new(ended.id, "around_resume", cause));
        }
    }
}
