//! The states of all coroutines of one type, side by side.
//!
//! [`AnyPool`] is all the code that a scheduler compiles for a script type. Whatever can do without the type belongs
//! elsewhere.

mod cells;
mod copy;
mod exit;
mod set;
mod stable_vec;

use core::cell::RefCell;
use core::mem;
use core::task::Poll;

pub(crate) use cells::{AnyCells, CellState};
pub(super) use copy::PoolCopy;
pub(crate) use exit::{Driver, Exit, Report};
pub(crate) use set::Pools;
#[cfg(feature = "fsm")]
pub(crate) use stable_vec::StableVec;

use self::cells::{Cells, wrong_state};
use self::stable_vec::LastChunk;
use super::Script;
use super::script::{Conclude, blocked_by};
use super::table::{Address, SharedTable, Turn};
use super::turns::end_turn;
use crate::protocol::{Context, Next, Suspended, WorldKind, Yieldable};

/// Holds the runs of the script type `C`.
pub(crate) struct Pool<W, C: Yieldable<W>> {
    pub(crate) cells: Cells<C, C::Pending>,
}

/// A pool whose script type is hidden. A panic in the user's code passes through its methods.
pub(crate) trait AnyPool<W, K: WorldKind<W>>: core::any::Any {
    fn cells(&self) -> &dyn AnyCells;

    /// The name of the script's function, if its type tells.
    fn name(&self) -> Option<&'static str>;

    /// The name of what keeps the script out of a snapshot, if anything does.
    fn blocked_by(&self) -> Option<&'static str>;

    /// Turns a call into its pending state, and runs none of the user's code. Does nothing if it has begun.
    fn begin(&self, cell: u32, cx: &mut Context<'_>);

    /// Runs a cell to its next suspension. If it finishes, the cell is freed. A turn passes its [`Address`].
    fn resume(&self, cell: u32, world: &mut K::World<'_>, driver: &mut Driver<'_>) -> Exit;

    /// Takes the first of `turns`, and those that follow while they are this pool's. It makes no indirect call.
    ///
    /// Returns how many are left, or the exit of a turn that [`end_turn`] could not end.
    fn take_turns(
        &self,
        turns: &mut [Turn],
        table: &SharedTable,
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Result<usize, Exit>;

    /// Lends the pending state in `cell`, if it has begun.
    fn with_pending(&self, cell: u32, work: &mut dyn FnMut(&mut dyn Suspended));

    /// Whether a call further out is using a cell. Asking brings it into the cache.
    fn is_borrowed(&self, cell: u32) -> bool;

    fn clean_up(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>);
}

impl<W: 'static, K: WorldKind<W>> dyn AnyPool<W, K> {
    /// Drops the locals of a run, and tells whether it has cleanups to run.
    pub(super) fn halt(&self, cell: u32) -> bool {
        let mut needs_cleanup = false;
        self.with_pending(cell, &mut |pending| needs_cleanup = pending.halt());
        needs_cleanup
    }

    /// Takes a turn whose address is no cell: it is a tombstone, or its run has a clock of its own.
    #[inline(never)]
    pub(super) fn resume_elsewhere(&self, address: Address, world: &mut K::World<'_>, driver: &mut Driver<'_>) -> Exit {
        if address == Address::NOWHERE {
            return Exit::Skipped;
        }
        driver.on_own_clocks(|driver| self.resume(address.cell(), world, driver))
    }
}

type State<W, C> = CellState<C, <C as Yieldable<W>>::Pending>;

// Inlining is forced only in an optimized build. In any other it would compile each of these several times over.
impl<W: 'static, C: Yieldable<W>> Pool<W, C> {
    /// [`AnyPool::resume`], for a cell that lies at `place`. Not every [`Address`] has a place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<K: WorldKind<W>>(
        &self,
        cell: u32,
        place: Option<&RefCell<State<W, C>>>,
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Exit
    where
        C: Script<W, K>,
    {
        let Some(place) = place else { return self.step_unstarted::<K>(cell, world, driver) };
        if let state @ CellState::Started(_) = &mut *place.borrow_mut() {
            return self.resume_started::<K>(cell, state, world, driver);
        }
        self.step_unstarted::<K>(cell, world, driver)
    }

    /// The rest of [`step`](Self::step). It looks the cell up again, so that `step` can jump here with no stack frame.
    #[cold]
    #[inline(never)]
    fn step_unstarted<K: WorldKind<W>>(&self, cell: u32, world: &mut K::World<'_>, driver: &mut Driver<'_>) -> Exit
    where
        C: Script<W, K>,
    {
        let Some(place) = self.cells.items.get(cell) else {
            return <dyn AnyPool<W, K>>::resume_elsewhere(self, Address(cell), world, driver);
        };
        self.start::<K>(cell, place, world, driver)
    }

    /// Begins the call in `cell`, which lies at `place`, and runs it to its first suspension.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn start<K: WorldKind<W>>(
        &self,
        cell: u32,
        place: &RefCell<State<W, C>>,
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Exit
    where
        C: Script<W, K>,
    {
        let (state, mut cx) = (&mut *place.borrow_mut(), driver.context_to_begin());
        match Self::begin_call(state, &mut cx) {
            Next::Resume if cx.fault.is_none() => self.resume_started::<K>(cell, state, world, driver),
            _ => driver.suspended(&cx),
        }
    }

    #[inline]
    fn begin_call(state: &mut State<W, C>, cx: &mut Context<'_>) -> Next {
        let CellState::Unstarted(call) = mem::replace(state, CellState::Free(0)) else { wrong_state() };
        let (pending, next) = call.begin(cx);
        // The cell is empty, and forgetting that saves a call to its destructor.
        mem::forget(mem::replace(state, CellState::Started(pending)));
        next
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn resume_started<K: WorldKind<W>>(
        &self,
        cell: u32,
        state: &mut State<W, C>,
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Exit
    where
        C: Script<W, K>,
    {
        let (CellState::Started(pending), mut cx) = (&mut *state, driver.context()) else { wrong_state() };
        let poll = C::resume_pending(pending, world, &mut cx);
        let Poll::Ready(output) = poll else { return driver.suspended(&cx) };
        if let Err(cause) = output.conclude(&mut cx) {
            return driver.failed(cause);
        }
        if let Some(reason) = cx.fault {
            return driver.broke_rule(reason);
        }
        self.cells.free(cell, state);
        Exit::Finished
    }
}

impl<W: 'static, K: WorldKind<W>, C: Script<W, K>> AnyPool<W, K> for Pool<W, C> {
    fn cells(&self) -> &dyn AnyCells {
        &self.cells
    }

    fn name(&self) -> Option<&'static str> {
        C::NAME
    }

    fn blocked_by(&self) -> Option<&'static str> {
        const { blocked_by::<W, K, C>() }
    }

    fn begin(&self, cell: u32, cx: &mut Context<'_>) {
        if let state @ CellState::Unstarted(_) = &mut *self.cells.cell(cell).borrow_mut() {
            Self::begin_call(state, cx);
        }
    }

    fn resume(&self, cell: u32, world: &mut K::World<'_>, driver: &mut Driver<'_>) -> Exit {
        self.step::<K>(cell, self.cells.items.get(cell), world, driver)
    }

    fn take_turns(
        &self,
        mut turns: &mut [Turn],
        table: &SharedTable,
        world: &mut K::World<'_>,
        driver: &mut Driver<'_>,
    ) -> Result<usize, Exit> {
        let (pool, mut chunk) = (turns[0].pool(), LastChunk::NONE);
        while let [turn, ..] = turns
            && turn.pool() == pool
        {
            table.begin_turn(turn);
            let Address(cell) = turn.address();
            let exit = self.step::<K>(cell, self.cells.items.get_near(cell, &mut chunk), world, driver);
            if !end_turn(table, turn, exit, driver) {
                return Err(exit);
            }
            turns = &mut turns[1..];
        }
        Ok(turns.len())
    }

    fn with_pending(&self, cell: u32, work: &mut dyn FnMut(&mut dyn Suspended)) {
        if let CellState::Started(pending) = &mut *self.cells.cell(cell).borrow_mut() {
            work(pending);
        }
    }

    fn is_borrowed(&self, cell: u32) -> bool {
        self.cells.cell(cell).try_borrow_mut().is_err()
    }

    fn clean_up(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) {
        if let CellState::Started(pending) = &mut *self.cells.cell(cell).borrow_mut() {
            C::clean_up_pending(pending, world, cx);
        }
    }
}
