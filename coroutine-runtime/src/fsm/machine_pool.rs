//! The managed machines of one type of owner, side by side.

use alloc::vec::Vec;
use core::any::Any;
use core::cell::RefCell;
use core::ops::Range;

use super::elapsed::Elapsed;
use super::error::Errors;
use super::machine_list::{Entry, Life, MachineList};
use super::{Error, Fsm};
use crate::scheduler::pool::StableVec;

/// A machine never moves, so its hooks may create others.
pub(super) struct MachinePool<W: 'static, O> {
    cells: StableVec<RefCell<Option<Fsm<W, O>>>>,
    free: RefCell<Vec<u32>>,
}

/// A pool whose type of owner is hidden.
pub(super) trait AnyMachinePool<W> {
    /// Not a supertrait, which would make `FsmManager<W>` ask for `W: 'static` wherever it is named.
    fn as_any(&self) -> &dyn Any;

    /// Updates the entries from the start of `range` for as long as they are this pool's. Returns the next.
    fn update(
        &self,
        list: &RefCell<MachineList<W>>,
        range: Range<usize>,
        delta: Elapsed,
        world: &mut W,
        errors: &mut Errors,
    ) -> usize;

    /// Drops a retired machine, unless it is in use. Given a world, it destroys the machine first.
    fn dispose(&self, list: &RefCell<MachineList<W>>, entry: Entry, world: Option<&mut W>) -> Result<(), Error>;
}

impl<W, O> MachinePool<W, O> {
    pub(super) fn new() -> Self {
        Self { cells: StableVec::new(), free: RefCell::default() }
    }

    pub(super) fn insert(&self, machine: Fsm<W, O>) -> u32 {
        let cell = self.free.borrow_mut().pop().unwrap_or_else(|| self.cells.push());
        self.cell(cell).replace(Some(machine));
        cell
    }

    #[inline]
    pub(super) fn cell(&self, cell: u32) -> &RefCell<Option<Fsm<W, O>>> {
        self.cells.get(cell).expect("the machine was inserted")
    }
}

impl<W: 'static, O: 'static> AnyMachinePool<W> for MachinePool<W, O> {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn update(
        &self,
        list: &RefCell<MachineList<W>>,
        range: Range<usize>,
        delta: Elapsed,
        world: &mut W,
        errors: &mut Errors,
    ) -> usize {
        let pool = list.borrow().entry(range.start).pool;
        for index in range.clone() {
            let entry = list.borrow().entry(index);
            if entry.life == Life::Disposed {
                continue;
            } else if entry.pool != pool {
                return index;
            }
            let Ok(mut cell) = self.cell(entry.cell).try_borrow_mut() else {
                errors.push(list.borrow().busy(entry));
                continue;
            };
            let machine = cell.as_mut().filter(|_| entry.life == Life::Live);
            let lives_on = machine.is_some_and(|machine| {
                machine.advance(delta, world, errors);
                !machine.is_destroyed()
            });
            drop(cell);
            // Its own hook may have retired it.
            if !lives_on || list.borrow().entry(index).life != Life::Live {
                list.borrow_mut().retire(entry.serial);
                errors.push_if_err(self.dispose(list, entry, Some(world)));
            }
        }
        range.end
    }

    fn dispose(&self, list: &RefCell<MachineList<W>>, entry: Entry, world: Option<&mut W>) -> Result<(), Error> {
        let taken = self.cell(entry.cell).try_borrow_mut().ok().and_then(|mut cell| cell.take());
        let Some(mut machine) = taken else { return Ok(()) };
        self.free.borrow_mut().push(entry.cell);
        list.borrow_mut().mark_disposed(entry.serial);
        world.map_or(Ok(()), |world| machine.destroy(world))
    }
}
