//! The states of all coroutines of one type, side by side.
//!
//! [`AnyPool`] is all the code that a scheduler compiles for a script type. Whatever can do without the type belongs
//! elsewhere.

mod cells;
mod copy;
mod set;
mod stable_vec;

use core::mem;
use core::task::Poll;

pub(crate) use cells::{AnyCells, CellState};
pub(super) use copy::PoolCopy;
pub(crate) use set::Pools;
#[cfg(feature = "fsm")]
pub(crate) use stable_vec::StableVec;

use self::cells::{Cells, wrong_state};
use super::Script;
use super::failure::Cause;
use super::script::{Conclude, blocked_by};
use super::table::{SharedTable, Turn};
use super::turns::end_turn;
use crate::protocol::{Context, Next, Suspended, WorldKind, Yieldable, halt_on_unwind};
use crate::time::{Request, Wait};

/// How a resume of a scheduled coroutine returned.
pub(crate) enum Exit {
    /// It waits for the next frame, and has no fault.
    NextFrame,
    /// It has suspended on what the context holds, or the context has a fault.
    Waits,
    /// Its cell is already free.
    Finished,
    Failed(Cause),
    /// The turn was a tombstone, so nothing ran.
    Skipped,
}

impl Exit {
    /// Inlined into each script's resume, where the compiler often knows which wait it yields.
    #[inline(always)]
    fn suspended(cx: &Context<'_>) -> Self {
        match (&cx.request, cx.fault) {
            (Request::Wait(Wait::NextFrame), None) => Self::NextFrame,
            _ => Self::Waits,
        }
    }
}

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
    fn begin(&self, cell: u32, cx: &mut Context<'_>) -> Next;

    /// Begins a call, and runs it to its first suspension.
    fn start(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Exit;

    /// Runs a cell to its next suspension. If it finishes, the cell is freed.
    fn resume(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Exit;

    /// Takes the first of `turns`, and those that follow while they are this pool's. It makes no indirect call.
    ///
    /// Returns how many it took, or the exit of a turn that [`end_turn`] could not end.
    fn take_turns(
        &self,
        turns: &mut [Turn],
        table: &SharedTable,
        world: &mut K::World<'_>,
        cx: &mut Context<'_>,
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
}

impl<W: 'static, C: Yieldable<W>> Pool<W, C> {
    /// [`AnyPool::resume`].
    #[inline]
    fn step<K: WorldKind<W>>(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Exit
    where
        C: Script<W, K>,
    {
        let Some(place) = self.cells.get(cell) else { return Exit::Skipped };
        let mut state = place.borrow_mut();
        let CellState::Started(pending) = &mut *state else {
            drop(state);
            return AnyPool::<W, K>::start(self, cell, world, cx);
        };
        let poll = halt_on_unwind(
            pending,
            #[inline(always)]
            |pending| C::resume_pending(pending, world, cx),
        );
        let Poll::Ready(output) = poll else { return Exit::suspended(cx) };
        match output.conclude(cx) {
            Err(cause) => Exit::Failed(cause),
            Ok(()) if cx.fault.is_some() => Exit::Waits,
            Ok(()) => {
                self.cells.free(cell, &mut state);
                Exit::Finished
            }
        }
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

    #[inline]
    fn begin(&self, cell: u32, cx: &mut Context<'_>) -> Next {
        let state = &mut *self.cells.cell(cell).borrow_mut();
        if let CellState::Started(_) = state {
            return Next::Resume;
        }
        let CellState::Unstarted(call) = mem::replace(state, CellState::Free(0)) else { wrong_state() };
        let (pending, next) = call.begin(cx);
        // The cell is empty, and forgetting that saves a call to its destructor.
        mem::forget(mem::replace(state, CellState::Started(pending)));
        next
    }

    #[inline(never)]
    fn start(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Exit {
        match AnyPool::<W, K>::begin(self, cell, cx) {
            Next::Resume => AnyPool::<W, K>::resume(self, cell, world, cx),
            Next::Suspend => Exit::suspended(cx),
        }
    }

    fn resume(&self, cell: u32, world: &mut K::World<'_>, cx: &mut Context<'_>) -> Exit {
        self.step::<K>(cell, world, cx)
    }

    fn take_turns(
        &self,
        turns: &mut [Turn],
        table: &SharedTable,
        world: &mut K::World<'_>,
        cx: &mut Context<'_>,
    ) -> Result<usize, Exit> {
        let (pool, mut taken) = (turns[0].pool(), 0);
        while taken < turns.len() && turns[taken].pool() == pool {
            let turn = &mut turns[taken];
            table.begin_turn(turn);
            let exit = self.step::<K>(turn.cell(), world, cx);
            if let Some(exit) = end_turn(table, turn, exit, cx) {
                return Err(exit);
            }
            taken += 1;
        }
        Ok(taken)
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
