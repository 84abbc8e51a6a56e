//! Copying a pool into a snapshot, and back.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, type_name};

use super::{CellState, Pool, Pools};
use crate::protocol::{Rollback, WorldKind, Yieldable};
use crate::scheduler::book::NONE;
use crate::scheduler::script::{Script, blocked_by};

/// The part of a pool that a snapshot uses.
pub(crate) trait CapturePool<W, K: WorldKind<W>> {
    /// The name of what cannot be copied, if the pool holds any such thing.
    fn blocked_by(&self) -> Option<&'static str>;

    /// Copies the pool, into the buffers of the cleared `copy` if it is of this type.
    fn capture(&self, copy: &mut Option<Box<dyn PoolCopy<W, K>>>);
}

/// One pool, in a snapshot.
pub(crate) trait PoolCopy<W, K: WorldKind<W>>: Any + Send + Sync {
    fn index_in(&self, pools: &Pools<W, K>) -> u16;

    fn clear(&mut self);

    /// Fills the empty pool of its type. Every cell keeps its index.
    fn restore(&self, pools: &Pools<W, K>);
}

type CopyOf<T> = <T as Rollback>::Copy;

struct Copies<W, C: Yieldable<W, Pending: Rollback> + Rollback> {
    cells: Vec<CellState<CopyOf<C>, CopyOf<C::Pending>>>,
    first_free: u32,
    calls: Vec<Option<CopyOf<C>>>,
    free_calls: Vec<u32>,
    clone_call: Option<fn(&C) -> C>,
}

fn copy_of<T: Rollback>(value: &T) -> T::Copy {
    value.capture().unwrap_or_else(|| unreachable!("`{}` claims that it can be copied", type_name::<T>()))
}

impl<W: 'static, K: WorldKind<W>, C: Script<W, K>> CapturePool<W, K> for Pool<W, K, C> {
    fn blocked_by(&self) -> Option<&'static str> {
        let name = blocked_by::<W, K, C>()?;
        let has_run = self.cells.iter(self.len.get()).any(|cell| !matches!(*cell.borrow(), CellState::Free(_)));
        (has_run || self.calls.borrow().items.iter().any(Option::is_some)).then_some(name)
    }

    fn capture(&self, copy: &mut Option<Box<dyn PoolCopy<W, K>>>) {
        let mut copies = copy.take().and_then(|copy| (copy as Box<dyn Any>).downcast().ok()).unwrap_or_else(|| {
            let (cells, calls, free_calls) = Default::default();
            Box::new(Copies::<W, C> { cells, first_free: NONE, calls, free_calls, clone_call: None })
        });
        copies.cells.reserve(self.len.get() as usize);
        for chunk in self.cells.chunks(self.len.get()) {
            copies.cells.extend(chunk.iter().map(|cell| match &*cell.borrow() {
                CellState::Free(next) => CellState::Free(*next),
                CellState::Unstarted(call) => CellState::Unstarted(copy_of(call)),
                CellState::Started(pending) => CellState::Started(copy_of(pending)),
            }));
        }
        copies.first_free = self.first_free.get();
        let calls = self.calls.borrow();
        copies.calls.extend(calls.items.iter().map(|call| call.as_ref().map(copy_of)));
        copies.free_calls.clone_from(&calls.free);
        copies.clone_call = calls.clone;
        *copy = Some(copies);
    }
}

impl<W: 'static, K: WorldKind<W>, C: Script<W, K>> PoolCopy<W, K> for Copies<W, C> {
    fn index_in(&self, pools: &Pools<W, K>) -> u16 {
        pools.of::<C>().0
    }

    fn clear(&mut self) {
        self.cells.clear();
        self.first_free = NONE;
        self.calls.clear();
        self.free_calls.clear();
    }

    fn restore(&self, pools: &Pools<W, K>) {
        let (_, pool) = pools.of::<C>();
        let len = self.cells.len() as u32;
        pool.cells.make_all(len);
        let mut copies = self.cells.iter();
        for chunk in pool.cells.chunks(len) {
            for (cell, copy) in chunk.iter().zip(&mut copies) {
                *cell.borrow_mut() = match copy {
                    CellState::Free(next) => CellState::Free(*next),
                    CellState::Unstarted(call) => CellState::Unstarted(C::rebuild(call)),
                    CellState::Started(pending) => CellState::Started(Rollback::rebuild(pending)),
                };
            }
        }
        pool.len.set(len);
        pool.first_free.set(self.first_free);
        let mut calls = pool.calls.borrow_mut();
        calls.items.extend(self.calls.iter().map(|call| call.as_ref().map(C::rebuild)));
        calls.free.clone_from(&self.free_calls);
        calls.clone = self.clone_call;
    }
}
