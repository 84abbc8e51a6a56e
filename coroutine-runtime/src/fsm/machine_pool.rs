//! The managed machines of one type of owner, side by side in the order of creation.

use core::any::Any;
use core::cell::RefCell;

use super::context::FsmCore;
use super::elapsed::Elapsed;
use super::error::Errors;
use super::machine_list::{Entry, SharedList, Stretch};
use super::{Error, Fsm, MachineReport};
use crate::scheduler::pool::StableVec;

/// A machine moves only in a sweep, so its hooks may create others.
pub(super) struct MachinePool<W: 'static, O>(StableVec<RefCell<Option<Fsm<W, O>>>>);

type Look<'a, W> = dyn FnMut(&dyn Any, &FsmCore<W>) -> Result<(), Error> + 'a;

/// A pool whose type of owner is hidden.
pub(super) trait AnyMachinePool<W> {
    /// Not a supertrait, which would make `FsmManager<W>` ask for `W: 'static` wherever it is named.
    fn as_any(&self) -> &dyn Any;

    fn update(&self, list: &SharedList<W>, stretch: Stretch, delta: &Elapsed, world: &mut W, errors: &mut Errors);

    /// Drops the retired machine at `index` of the list, unless it is in use. Given a world, it destroys it first.
    fn dispose(&self, list: &SharedList<W>, index: usize, cell: u32, world: Option<&mut W>) -> Result<(), Error>;

    fn report(&self, entry: &Entry) -> MachineReport;

    /// Lends a machine that is not in use, and its core.
    fn show(&self, cell: u32, look: &mut Look<'_, W>) -> Result<(), Error>
    where
        W: 'static;

    /// Begins a sweep, in which each machine is then [kept](Self::keep) in order.
    fn rewind(&self);

    /// Moves a machine to the cell after the last one kept, and returns that.
    fn keep(&self, cell: u32) -> u32;
}

impl<W, O> MachinePool<W, O> {
    pub(super) fn new() -> Self {
        Self(StableVec::new())
    }

    pub(super) fn insert(&self, machine: Fsm<W, O>) -> u32 {
        let cell = self.0.push();
        self.cell(cell).replace(Some(machine));
        cell
    }

    pub(super) fn cell(&self, cell: u32) -> &RefCell<Option<Fsm<W, O>>> {
        self.0.get(cell).expect("the machine was inserted")
    }
}

impl<W: 'static, O: 'static> AnyMachinePool<W> for MachinePool<W, O> {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn update(&self, list: &SharedList<W>, stretch: Stretch, delta: &Elapsed, world: &mut W, errors: &mut Errors) {
        let mut cells = self.0.items_from(stretch.first_cell, stretch.entries.len()).iter();
        while let Some(cell) = cells.next() {
            let index = || stretch.entries.end - cells.len() - 1;
            let Ok(mut cell) = cell.try_borrow_mut() else {
                errors.push(list.busy(index()));
                continue;
            };
            let Some(machine) = &mut *cell else { continue };
            // Its own hook may retire it too.
            if list.is_retired(index) || !machine.advance(delta, world, errors) || list.is_retired(index) {
                drop(cell);
                errors.push_if_err(list.dispose_at(index(), Some(world)));
            }
        }
    }

    fn dispose(&self, list: &SharedList<W>, index: usize, cell: u32, world: Option<&mut W>) -> Result<(), Error> {
        let taken = self.cell(cell).try_borrow_mut().ok().and_then(|mut cell| cell.take());
        let Some(mut machine) = taken else { return Ok(()) };
        list.mark_disposed(index);
        world.map_or(Ok(()), |world| machine.destroy(world))
    }

    fn report(&self, entry: &Entry) -> MachineReport {
        let cell = self.cell(entry.cell).try_borrow().ok();
        MachineReport::new(entry, cell.as_deref().and_then(Option::as_ref))
    }

    fn show(&self, cell: u32, look: &mut Look<'_, W>) -> Result<(), Error> {
        self.cell(cell).borrow().as_ref().map_or(Ok(()), |machine| look(machine, &machine.core))
    }

    fn rewind(&self) {
        self.0.set_len(0);
    }

    fn keep(&self, cell: u32) -> u32 {
        let machine = self.cell(cell).take();
        self.insert(machine.expect("it has not been disposed of"))
    }
}
