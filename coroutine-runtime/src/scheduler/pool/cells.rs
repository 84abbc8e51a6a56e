//! Numbered places for the runs or the calls of one script type.
//!
//! All of this is compiled once for each type, so it walks slices with no iterator, and leaves the rest to code that is
//! not generic.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::cell::{Cell, RefCell};
use core::mem;
use core::ops::Range;

use super::stable_vec::{StableVec, address_of};
use crate::protocol::{Rollback, Suspended};
use crate::scheduler::checksum::Checksum;
use crate::scheduler::table::NONE;

/// The contents of one cell.
pub(crate) enum CellState<C, P> {
    /// Holds the next free cell.
    Free(u32),
    Unstarted(C),
    Started(P),
}

impl<C, P> Default for CellState<C, P> {
    fn default() -> Self {
        Self::Free(NONE)
    }
}

/// Cells that hold a call `C`, or the pending state `P` that it begins.
pub(crate) struct Cells<C, P> {
    pub(super) items: StableVec<RefCell<CellState<C, P>>>,
    first_free: Cell<u32>,
}

#[cold]
pub(super) fn wrong_state() -> ! {
    unreachable!("a cell does not hold what the table says it does")
}

impl<C, P> Cells<C, P> {
    pub(super) const fn new() -> Self {
        Self { items: StableVec::new(), first_free: Cell::new(NONE) }
    }

    #[inline]
    pub(crate) fn cell(&self, cell: u32) -> &RefCell<CellState<C, P>> {
        let Some(place) = self.items.get(cell) else { wrong_state() };
        place
    }

    pub(crate) fn reserve(&self, more: u32) {
        self.items.reserve(more);
    }

    /// Returns the cell that it took, and where that lies.
    #[inline]
    pub(crate) fn insert(&self, state: CellState<C, P>) -> (u32, &RefCell<CellState<C, P>>) {
        let place = match self.items.get(self.first_free.get()) {
            Some(place) => place,
            None => self.add_cell(),
        };
        // A free cell has nothing to drop, and forgetting it saves the check.
        let old = mem::ManuallyDrop::new(place.replace(state));
        let CellState::Free(next) = *old else { wrong_state() };
        (self.first_free.replace(next), place)
    }

    #[cold]
    fn add_cell(&self) -> &RefCell<CellState<C, P>> {
        self.first_free.set(self.items.push());
        let place = self.cell(self.first_free.get());
        place.replace(CellState::Free(NONE));
        place
    }

    /// Drops `state`, which is borrowed from `cell`, and then frees the cell.
    #[inline]
    pub(super) fn free(&self, cell: u32, state: &mut CellState<C, P>) {
        // In this order, since a destructor may start a coroutine or panic.
        *state = CellState::Free(NONE);
        if let CellState::Free(next) = state {
            *next = self.first_free.replace(cell);
        }
    }
}

/// [`Cells`] whose types are hidden. A panic in the user's code passes through its methods.
pub(crate) trait AnyCells: Any {
    /// Frees a cell, and then drops what it held.
    fn release(&self, cell: u32);

    /// Moves what a cell holds to `others`, which are of this type, and returns its cell there.
    fn move_to(&self, cell: u32, others: &dyn AnyCells) -> u32;

    /// How many there are, free or not.
    fn len(&self) -> u32;

    fn are_all_free(&self) -> bool;

    /// Halts and drops what the cells in `range` hold, counting them in order. A [`reset`](Self::reset) has to follow.
    ///
    /// After a panic, the range starts after the cell that caused it.
    fn drop_contents(&self, range: &mut Range<u32>);

    /// Forgets what they hold. Keeps the memory.
    fn reset(&self);

    /// Copies them into `copy`, which has been cleared. Those that cannot be copied have to be free.
    fn capture(&self, copy: &mut CellsCopy);

    /// Fills cells that have been reset. Every cell keeps its number.
    fn restore(&self, copy: &CellsCopy);
}

/// [`Cells`], in a snapshot.
#[derive(Default)]
pub(crate) struct CellsCopy {
    states: Option<Box<dyn AnyVec>>,
    /// `None` until it has been filled.
    first_free: Option<u32>,
}

trait AnyVec: Any + Send + Sync {
    fn clear(&mut self);

    /// Adds to each of `sums` where the run in that cell stands.
    fn add_positions(&self, sums: &mut [Checksum]);

    fn len(&self) -> usize;
}

/// The copies of cells that hold a `C` or a `P`.
struct Copies<C: Rollback, P: Rollback>(Vec<CellState<C::Copy, P::Copy>>);

impl<C: Rollback + 'static, P: Rollback + Suspended + 'static> AnyVec for Copies<C, P> {
    fn clear(&mut self) {
        self.0.clear();
    }

    fn add_positions(&self, mut sums: &mut [Checksum]) {
        // Slice patterns, since an iterator would be compiled again for each type of script.
        let mut copies = &self.0[..];
        while let ([copy, later @ ..], [sum, later_sums @ ..]) = (copies, sums) {
            if let CellState::Started(copy) = copy {
                let Some(pending) = (copy as &dyn Any).downcast_ref::<P>() else { wrong_state() };
                pending.inspect(sum);
            }
            (copies, sums) = (later, later_sums);
        }
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}

impl CellsCopy {
    /// Keeps its buffer.
    pub(super) fn clear(&mut self) {
        self.first_free = None;
        self.states.iter_mut().for_each(|states| states.clear());
    }

    /// For each cell, `first` with where its run stands.
    pub(super) fn positions(&self, first: Checksum) -> Vec<Checksum> {
        let Some(states) = &self.states else { return Vec::new() };
        let mut sums = alloc::vec![first; states.len()];
        states.add_positions(&mut sums);
        sums
    }

    /// Its buffer, which `make` replaces unless `fits` accepts it.
    fn buffer(&mut self, fits: fn(&dyn Any) -> bool, make: fn() -> Box<dyn AnyVec>) -> &mut dyn Any {
        self.states.take_if(|states| !fits(&**states));
        &mut **self.states.get_or_insert_with(make)
    }

    /// The states and the first free cell, if it has been filled.
    fn contents(&self) -> Option<(&dyn Any, u32)> {
        Some((self.states.as_deref()?, self.first_free?))
    }
}

impl<C: Rollback + 'static, P: Rollback + Suspended + 'static> AnyCells for Cells<C, P> {
    fn release(&self, cell: u32) {
        self.cell(cell).replace(CellState::Free(self.first_free.replace(cell)));
    }

    fn move_to(&self, cell: u32, others: &dyn AnyCells) -> u32 {
        let Some(others) = (others as &dyn Any).downcast_ref::<Self>() else { wrong_state() };
        others.insert(self.cell(cell).take()).0
    }

    fn len(&self) -> u32 {
        self.items.len()
    }

    fn are_all_free(&self) -> bool {
        let (mut cell, mut free) = (self.first_free.get(), 0);
        while let Some(place) = self.items.get(cell) {
            let CellState::Free(next) = *place.borrow_mut() else { wrong_state() };
            (cell, free) = (next, free + 1);
        }
        free == self.items.len()
    }

    fn drop_contents(&self, range: &mut Range<u32>) {
        while const { mem::needs_drop::<CellState<C, P>>() } && range.start < range.end {
            let mut places = self.items.items_from(address_of(range.start), range.len());
            while let [place, rest @ ..] = places {
                (places, range.start) = (rest, range.start + 1);
                if let CellState::Started(pending) = &mut *place.borrow_mut() {
                    pending.halt();
                }
                place.replace(CellState::Free(NONE));
            }
        }
    }

    fn reset(&self) {
        self.items.set_len(0);
        self.first_free.set(NONE);
    }

    fn capture(&self, copy: &mut CellsCopy) {
        // A constant condition keeps rustc from compiling the rest for a type that cannot be copied.
        if const { C::BLOCKED_BY.is_none() && P::BLOCKED_BY.is_none() } {
            let buffer = copy.buffer(<dyn Any>::is::<Copies<C, P>>, || Box::new(Copies::<C, P>(Vec::new())));
            let Some(Copies(copies)) = buffer.downcast_mut::<Copies<C, P>>() else { wrong_state() };
            let len = self.items.len() as usize;
            while copies.len() < len {
                let mut places = self.items.items_from(address_of(copies.len() as u32), len - copies.len());
                while let [place, rest @ ..] = places {
                    copies.push(match &*place.borrow_mut() {
                        CellState::Free(next) => CellState::Free(*next),
                        CellState::Unstarted(call) => CellState::Unstarted(copy_of(call)),
                        CellState::Started(pending) => CellState::Started(copy_of(pending)),
                    });
                    places = rest;
                }
            }
            copy.first_free = Some(self.first_free.get());
        }
    }

    fn restore(&self, copy: &CellsCopy) {
        if const { C::BLOCKED_BY.is_none() && P::BLOCKED_BY.is_none() } {
            let Some((copies, first_free)) = copy.contents() else { return };
            let Some(Copies(copies)) = copies.downcast_ref::<Copies<C, P>>() else { wrong_state() };
            let (len, mut copies): (_, &[_]) = (copies.len() as u32, copies);
            self.items.reserve(len);
            while !copies.is_empty() {
                let mut places = self.items.items_from(address_of(len - copies.len() as u32), copies.len());
                while let ([place, rest @ ..], [copy, later @ ..]) = (places, copies) {
                    *place.borrow_mut() = match copy {
                        CellState::Free(next) => CellState::Free(*next),
                        CellState::Unstarted(call) => CellState::Unstarted(C::rebuild(call)),
                        CellState::Started(pending) => CellState::Started(P::rebuild(pending)),
                    };
                    (places, copies) = (rest, later);
                }
            }
            self.items.set_len(len);
            self.first_free.set(first_free);
        }
    }
}

#[inline]
fn copy_of<T: Rollback>(value: &T) -> T::Copy {
    let Some(copy) = value.capture() else { wrong_state() };
    copy
}
