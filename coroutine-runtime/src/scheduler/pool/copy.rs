//! Copying the pools into a snapshot, and emptying them for a restore.

use alloc::vec::Vec;

use super::Pools;
use super::cells::{AnyCells, CellsCopy};
use super::set::{CallsType, PoolType};
use super::stable_vec::{address_of, index_of};
use crate::protocol::WorldKind;
use crate::scheduler::checksum::Checksum;
use crate::scheduler::failure::Failures;

/// One pool, in a snapshot.
pub(crate) struct PoolCopy<W, K: WorldKind<W>> {
    pool_type: PoolType<W, K>,
    name: Option<&'static str>,
    runs: CellsCopy,
    calls_type: Option<CallsType<W, K>>,
    calls: CellsCopy,
}

/// What the checksum of each coroutine of one pool begins with.
pub(crate) struct Positions {
    name: Checksum,
    runs: Vec<Checksum>,
}

impl Positions {
    /// For a coroutine whose run, if it has one, is in `cell`.
    #[inline]
    pub(crate) fn of(&self, cell: Option<u32>) -> Checksum {
        cell.map_or(self.name, |cell| self.runs[index_of(cell)])
    }
}

impl<W: 'static, K: WorldKind<W>> PoolCopy<W, K> {
    pub(crate) fn positions(&self) -> Positions {
        let name = Checksum::NEW.add_text(self.name.unwrap_or(""));
        Positions { name, runs: self.runs.positions(name) }
    }

    /// Keeps its buffers.
    pub(crate) fn clear(&mut self) {
        self.runs.clear();
        self.calls.clear();
    }

    /// The index of the pool of its type, which is made if need be.
    pub(crate) fn index_in(&self, pools: &Pools<W, K>) -> u16 {
        pools.find(self.pool_type)
    }

    /// Fills the empty pool at that index.
    pub(crate) fn restore(&self, pools: &Pools<W, K>, index: u16) {
        pools.get(index).cells().restore(&self.runs);
        if let Some(calls_type) = self.calls_type {
            pools.open_calls(index, calls_type).restore(&self.calls);
        }
    }
}

impl<W: 'static, K: WorldKind<W>> Pools<W, K> {
    /// Hands `each` the runs of a pool, and then its registered calls if it has had any.
    fn for_runs_and_calls(&self, pool: u16, mut each: impl FnMut(&dyn AnyCells)) {
        each(self.get(pool).cells());
        self.calls(pool).inspect(|calls| each(&**calls));
    }

    /// The name of what cannot be copied, if a pool holds any such thing.
    pub(crate) fn blocked_by(&self) -> Option<&'static str> {
        (0..self.len()).find_map(|pool| {
            let (name, mut is_used) = (self.get(pool).blocked_by()?, false);
            self.for_runs_and_calls(pool, |cells| is_used |= !cells.are_all_free());
            is_used.then_some(name)
        })
    }

    /// Copies every pool, into the buffers of `copies`, which have been cleared.
    pub(crate) fn capture(&self, copies: &mut Vec<PoolCopy<W, K>>) {
        let len = self.len();
        copies.truncate(len.into());
        for pool in 0..len {
            let (index, records) = (usize::from(pool), self.records.borrow());
            let (pool_type, calls) = (records[index].pool_type, records[index].calls.clone());
            drop(records);
            if index == copies.len() {
                let (runs, calls) = Default::default();
                copies.push(PoolCopy { pool_type, name: None, runs, calls_type: None, calls });
            }
            let copy = &mut copies[index];
            (copy.pool_type, copy.calls_type) = (pool_type, calls.as_ref().map(|&(calls_type, _)| calls_type));
            copy.name = self.get(pool).name();
            self.get(pool).cells().capture(&mut copy.runs);
            calls.inspect(|(_, calls)| calls.capture(&mut copy.calls));
        }
    }

    /// Releases every run and call that has a destructor, which may add more.
    pub(crate) fn drop_contents(&self, failures: &Failures) {
        for pool in 0..self.len() {
            self.for_runs_and_calls(pool, |cells| {
                let (mut left, mut is_done) = (0..cells.len(), false);
                while !is_done {
                    failures.catch_panic("drop", || {
                        cells.drop_contents(&mut left);
                        is_done = true;
                    });
                    if !is_done {
                        failures.catch_panic("drop", || cells.release(address_of(left.start - 1)));
                    }
                }
            });
        }
    }

    /// Forgets what is left after [`drop_contents`](Self::drop_contents). Keeps the memory.
    pub(crate) fn reset(&self) {
        (0..self.len()).for_each(|pool| self.for_runs_and_calls(pool, |cells| cells.reset()));
    }
}
