//! The table as a pass and the calls inside it share it.
//!
//! A turn that only asks for the next frame never borrows the table. It writes whose turn it is to a cell beside it,
//! and every borrow copies that in. A borrow for writing also marks the turn, so that its end is shown to the table.

use alloc::vec::Vec;
use core::cell::{Cell, Ref, RefCell, RefMut};

use super::queue::{Turn, TurnOwner};
use super::{Run, Table};
use crate::scheduler::hook::Resumption;
use crate::time::{Nanos, Request};

pub struct SharedTable {
    table: RefCell<Table>,
    turn: Cell<TurnOwner>,
}

impl SharedTable {
    pub fn new(table: Table) -> Self {
        Self { table: RefCell::new(table), turn: Cell::new(TurnOwner::NOBODY) }
    }

    #[inline(always)]
    pub fn read(&self) -> Ref<'_, Table> {
        // If it is being read already, it is up to date.
        if let Ok(mut table) = self.table.try_borrow_mut() {
            table.turn = self.turn.get();
        }
        self.table.borrow()
    }

    /// Must be released before any of the user's code runs.
    #[inline(always)]
    pub fn write(&self) -> RefMut<'_, Table> {
        let mut table = self.table.borrow_mut();
        table.turn = self.turn.get().with_check();
        self.turn.set(table.turn);
        table
    }

    /// [`write`](Self::write), for a caller that has called that already in this turn.
    #[inline(always)]
    pub fn write_again(&self) -> RefMut<'_, Table> {
        debug_assert!(!self.is_turn_plain());
        self.table.borrow_mut()
    }

    /// Whether the coroutine that is executing has been stopped. Every entry into a child asks.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.table.borrow().is_any_stopping() && self.is_executing_stopped()
    }

    #[cold]
    fn is_executing_stopped(&self) -> bool {
        let table = self.read();
        table.executing().is_some_and(|slot| table.noted(slot).stop)
    }

    #[inline(always)]
    pub fn begin_turn(&self, turn: &Turn) {
        self.turn.set(turn.owner());
    }

    /// Whether a turn is under way that followed a plain wait for the next frame, and has not changed the table.
    ///
    /// Its coroutine is then the one executing. It is neither stopped nor paused, and has no subscription.
    #[inline(always)]
    pub fn is_turn_plain(&self) -> bool {
        !self.turn.get().needs_check()
    }

    /// [`Table::set_resumption`], which does not concern the end of the turn.
    #[inline]
    pub fn set_resumption(&self, slot: u32, resumption: Resumption) {
        self.table.borrow_mut().set_resumption(slot, resumption);
    }

    /// [`Table::resumption`].
    #[inline]
    pub fn resumption(&self, slot: u32) -> Resumption {
        self.table.borrow().resumption(slot)
    }

    /// [`Table::try_yield_turn`].
    #[inline(always)]
    pub fn try_yield_turn(&self, turn: &mut Turn, request: &Request, last_interval: Option<Nanos>) -> bool {
        self.table.borrow_mut().try_yield_turn(turn, request, last_interval)
    }

    /// [`Table::try_sleep_turn`].
    #[inline(never)]
    pub fn try_sleep_turn(&self, turn: &mut Turn, secs: f32) -> bool {
        self.table.borrow_mut().try_sleep_turn(turn, secs)
    }

    /// [`Table::try_finish_turn`].
    #[inline(never)]
    pub fn try_finish_turn(&self, turn: &mut Turn) -> bool {
        self.table.borrow_mut().try_finish_turn(turn)
    }

    /// [`Table::leave_turn`].
    pub fn leave_turn(&self, turns: &mut [Turn]) -> (Run, usize) {
        let left = self.write().leave_turn(turns);
        self.end_turns();
        left
    }

    /// Notes that no turn in the queue is under way.
    #[inline]
    pub fn end_turns(&self) {
        self.turn.set(TurnOwner::NOBODY);
    }

    /// Takes back the turns of a pass, which is `complete` unless a panic has cut it short.
    #[inline]
    pub fn end_pass(&self, turns: Vec<Turn>, complete: bool) {
        self.end_turns();
        if complete { self.write().end_pass(turns) } else { self.write().abandon_pass(turns) }
    }
}
