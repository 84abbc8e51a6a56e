//! The order in which coroutines run.

use alloc::vec::Vec;

use super::clone_in_place;
use super::index_vec::IndexVec;
use crate::scheduler::Order;

const SERIAL_BITS: u32 = 48;

/// The rank of a pool from which nothing has been started.
const UNRANKED: u16 = u16::MAX;

/// A coroutine's pool, and the serial number of its latest start. No two runs have the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start(u64);

impl Start {
    /// Serial numbers are below this.
    #[cfg(feature = "serde")]
    pub const SERIALS: u64 = 1 << SERIAL_BITS;

    #[inline]
    pub fn new(pool: u16, serial: u64) -> Self {
        Self(serial << u16::BITS | u64::from(pool))
    }

    /// For a coroutine that has never been started.
    #[inline]
    pub fn never(pool: u16) -> Self {
        Self::new(pool, 0)
    }

    #[inline]
    pub fn pool(self) -> u16 {
        self.0 as u16
    }

    #[inline]
    pub fn serial(self) -> u64 {
        self.0 >> u16::BITS
    }

    pub fn renumbered(self, new_index: &[u16]) -> Self {
        Self::new(new_index[usize::from(self.pool())], self.serial())
    }
}

/// Gives each run a key, by which the queues are sorted.
pub struct RunOrder {
    order: Order,
    /// By pool, its place among the types in the order that each was first started. Empty under start order.
    ranks: IndexVec<u16>,
    ranked: u16,
}

clone_in_place!(RunOrder { order, ranks, ranked });

impl RunOrder {
    pub fn new(order: Order) -> Self {
        Self { order, ranks: IndexVec::default(), ranked: 0 }
    }

    pub fn order(&self) -> Order {
        self.order
    }

    /// The key of a run whose pool has been [ranked](Self::rank).
    #[inline(always)]
    pub fn key(&self, start: Start) -> u64 {
        match self.order {
            Order::ByStart => start.serial(),
            Order::ByType => u64::from(self.ranks[start.pool().into()]) << SERIAL_BITS | start.serial(),
        }
    }

    /// Puts `pool` last among the types, unless it has a place.
    #[inline(always)]
    pub fn rank(&mut self, pool: u16) {
        if self.order == Order::ByType && self.ranks.get(usize::from(pool)).is_none_or(|&rank| rank == UNRANKED) {
            self.rank_last(pool);
        }
    }

    #[cold]
    fn rank_last(&mut self, pool: u16) {
        self.reserve(pool);
        self.ranks[pool.into()] = self.ranked;
        self.ranked += 1;
    }

    /// Makes room for the rank of `pool`.
    pub fn reserve(&mut self, pool: u16) {
        if self.order == Order::ByType && self.ranks.len() <= usize::from(pool) {
            self.ranks.resize(usize::from(pool) + 1, UNRANKED);
        }
    }

    /// The pools that have a rank, by rank.
    pub fn ranked_pools(&self) -> Vec<u16> {
        let mut pools = alloc::vec![0; self.ranked.into()];
        for (pool, &rank) in (0..).zip(self.ranks.iter()).filter(|&(_, &rank)| rank != UNRANKED) {
            pools[usize::from(rank)] = pool;
        }
        pools
    }

    pub fn renumber_pools(&mut self, new_index: &[u16]) {
        let pools = self.ranked_pools();
        self.ranks.clear();
        self.ranked = 0;
        pools.into_iter().for_each(|pool| self.rank(new_index[usize::from(pool)]));
    }
}
