//! Handing a script to the scheduler, and starting it.

use super::id::LIMIT;
use super::pool::CellState;
use super::run::Step;
use super::{CoroutineId, Error, Group, Scheduler, Script};
use crate::protocol::WorldKind;

/// # Starting coroutines
impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Keeps `call` for reuse until [`unregister`](Self::unregister), and starts it if `auto_start`.
    pub fn register<'w: 'w>(
        &self,
        call: impl Script<W, K> + Clone,
        auto_start: bool,
        world: &mut K::World<'w>,
    ) -> CoroutineId {
        self.register_into(None, call, auto_start, world)
    }

    /// Runs `call` to its first yield now, and frees it when it ends.
    #[inline]
    pub fn execute_once<'w: 'w>(&self, call: impl Script<W, K>, world: &mut K::World<'w>) -> CoroutineId {
        self.execute_into(None, call, world)
    }

    /// Like [`execute_once`](Self::execute_once), but it first runs in the next update pass to begin, so no world is
    /// needed now.
    pub fn spawn(&self, call: impl Script<W, K>) -> CoroutineId {
        self.spawn_into(None, call)
    }

    /// Runs a registered coroutine from the top to its first yield. Does nothing if it is running or paused.
    ///
    /// # Errors
    ///
    /// If `id` is not that of a registered coroutine.
    pub fn start<'w: 'w>(&self, id: CoroutineId, world: &mut K::World<'w>) -> Result<(), Error> {
        self.check_registered(id)?;
        self.enter(|| self.start_registered(id, false, world));
        Ok(())
    }

    /// Stops a registered coroutine and empties its mailbox, then runs it from the top. If it is executing, it stops
    /// and starts at its next yield.
    ///
    /// # Errors
    ///
    /// If `id` is not that of a registered coroutine.
    pub fn restart<'w: 'w>(&self, id: CoroutineId, world: &mut K::World<'w>) -> Result<(), Error> {
        self.check_registered(id)?;
        self.enter(|| {
            self.stop(id);
            self.start_registered(id, false, world);
        });
        Ok(())
    }

    /// Makes room for `count` more coroutines of the same type as `like`, which is not run.
    ///
    /// Starting them then allocates nothing, and nor does any plain wait that they yield.
    #[track_caller]
    pub fn reserve<C: Script<W, K>>(&self, like: &C, count: usize) {
        let _ = like;
        assert!(count <= LIMIT as usize - self.len(), "a scheduler holds at most {LIMIT} coroutines");
        let pools = self.pools();
        let (index, pool) = pools.of::<C>();
        pool.cells.reserve(count as u32);
        self.table_mut().reserve(index, count);
    }

    pub(super) fn register_into<C>(
        &self,
        group: Option<Group>,
        call: C,
        start: bool,
        world: &mut K::World<'_>,
    ) -> CoroutineId
    where
        C: Script<W, K> + Clone,
    {
        let pools = self.pools();
        self.register_call(group, pools.of::<C>().0, pools.insert_call(call, C::clone), start, world)
    }

    #[inline]
    pub(super) fn execute_into<C: Script<W, K>>(
        &self,
        group: Option<Group>,
        call: C,
        world: &mut K::World<'_>,
    ) -> CoroutineId {
        let pools = self.pools();
        let (index, pool) = pools.of::<C>();
        let (cell, place) = pool.cells.insert(CellState::Unstarted(call));
        self.execute_cell(group, index, cell, world, &|world, driver| pool.start::<K>(cell, place, world, driver))
    }

    pub(super) fn spawn_into<C: Script<W, K>>(&self, group: Option<Group>, call: C) -> CoroutineId {
        let pools = self.pools();
        let (index, pool) = pools.of::<C>();
        self.spawn_cell(group, index, pool.cells.insert(CellState::Unstarted(call)).0)
    }

    // The three functions above put the call in its pool. These do the rest, and are not generic over the script.
    // An optimized build still inlines `execute_cell`, so that a first step is a direct call.

    fn register_call(
        &self,
        group: Option<Group>,
        pool: u16,
        call: u32,
        start: bool,
        world: &mut K::World<'_>,
    ) -> CoroutineId {
        self.enter(|| {
            let Some((mut table, group)) = self.accept(pool, group) else {
                self.release_call(pool, call);
                return CoroutineId::NONE;
            };
            let slot = table.admit(pool, group);
            table.register(slot, call);
            let id = table.id(slot);
            drop(table);
            if start {
                self.start_registered(id, false, world);
            }
            id
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn execute_cell(
        &self,
        group: Option<Group>,
        pool: u16,
        cell: u32,
        world: &mut K::World<'_>,
        first_step: &Step<'_, W, K>,
    ) -> CoroutineId {
        self.enter(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || {
                self.run_pending_cleanups(world);
                let Some((mut table, group)) = self.accept(pool, group) else {
                    self.discard(pool, cell);
                    return CoroutineId::NONE;
                };
                let (run, id) = table.admit_run(pool, group, cell);
                self.launch(table, run, world, Some(first_step));
                id
            },
        )
    }

    fn spawn_cell(&self, group: Option<Group>, pool: u16, cell: u32) -> CoroutineId {
        self.enter(|| {
            let Some((mut table, group)) = self.accept(pool, group) else {
                self.discard(pool, cell);
                return CoroutineId::NONE;
            };
            table.spawn(pool, group, cell)
        })
    }

    pub(super) fn release_call(&self, pool: u16, call: u32) {
        self.core.failures.catch_panic("drop", || _ = self.pools().calls(pool).map(|calls| calls.release(call)));
    }

    fn check_registered(&self, id: CoroutineId) -> Result<(), Error> {
        let table = self.table();
        let slot = table.find(id).ok_or(Error::UnknownId(id))?;
        table.call_of(slot).map(drop).ok_or(Error::NotRegistered(id))
    }
}
