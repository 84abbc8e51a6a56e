//! The turns of a pass, as an array that is sorted by [`RunOrder::key`].
//!
//! A turn that leaves becomes a tombstone, which keeps its key. So the array stays sorted, and nothing in it moves
//! during a pass.

use alloc::vec::Vec;
use core::mem;

use super::order::{RunOrder, Start};
use super::{NONE, clone_in_place, grow};

/// Fewer turns than this are sorted by insertion. std's sort would add 10 KB to every program.
const RADIX_SORT_FROM: usize = 48;
const RADIX_BITS: u32 = 9;

/// All that it takes to resume a coroutine, so that a pass need not look it up in the table.
#[derive(Clone, Copy)]
pub struct Turn {
    start: Start,
    address: Address,
    owner: TurnOwner,
}

/// Where the state of a run lies in its pool, and whether the run has a clock of its own.
///
/// A pool looks this up as if it were a cell. It finds none for a tombstone or for a run with its own clock, so the
/// turns of all other runs test for neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address(pub u32);

impl Address {
    pub const NOWHERE: Self = Self(NONE);
    /// No cell has this bit set.
    pub const OWN_CLOCK: u32 = 1 << 23;

    #[inline(always)]
    pub fn cell(self) -> u32 {
        self.0 & !Self::OWN_CLOCK
    }
}

/// Whose turn it is, and whether the table has to be told when the turn asks for the next frame.
#[derive(Clone, Copy)]
pub struct TurnOwner(u32);

impl TurnOwner {
    const NEEDS_CHECK: u32 = 1 << 31;
    pub const NOBODY: Self = Self(NONE);

    #[inline(always)]
    pub fn new(slot: u32, needs_check: bool) -> Self {
        Self(if needs_check { slot | Self::NEEDS_CHECK } else { slot })
    }

    #[inline(always)]
    pub fn slot(self) -> Option<u32> {
        (self.0 != NONE).then_some(self.0 & !Self::NEEDS_CHECK)
    }

    #[inline(always)]
    pub fn needs_check(self) -> bool {
        self.0 & Self::NEEDS_CHECK != 0
    }

    #[inline(always)]
    pub fn with_check(self) -> Self {
        Self(self.0 | Self::NEEDS_CHECK)
    }
}

impl Turn {
    #[inline(always)]
    pub(super) fn new(start: Start, address: Address, owner: TurnOwner) -> Self {
        Self { start, address, owner }
    }

    #[inline(always)]
    pub fn pool(&self) -> u16 {
        self.start.pool()
    }

    #[inline(always)]
    pub fn address(&self) -> Address {
        self.address
    }

    pub(super) fn set_address(&mut self, address: Address) {
        self.address = address;
    }

    #[inline(always)]
    pub(super) fn start(&self) -> Start {
        self.start
    }

    #[inline(always)]
    pub(super) fn owner(&self) -> TurnOwner {
        self.owner
    }

    #[inline(always)]
    pub fn slot(&self) -> u32 {
        self.owner.0 & !TurnOwner::NEEDS_CHECK
    }

    #[inline(always)]
    pub(super) fn set_needs_check(&mut self, needs_check: bool) {
        self.owner = TurnOwner::new(self.slot(), needs_check);
    }

    #[inline(always)]
    pub fn is_tombstone(&self) -> bool {
        self.address == Address::NOWHERE
    }

    /// The caller counts it.
    #[inline(always)]
    pub(super) fn bury(&mut self) {
        debug_assert!(!self.is_tombstone());
        self.address = Address::NOWHERE;
    }
}

#[derive(Default)]
pub(super) struct Queue {
    pub turns: Vec<Turn>,
    pub tombstones: usize,
}

clone_in_place!(Queue { turns, tombstones });

/// The index of the turn with `key`, or of the first after it.
#[inline(never)]
pub(super) fn index_of(turns: &[Turn], key: u64, order: &RunOrder) -> usize {
    turns.partition_point(|turn| order.key(turn.start) < key)
}

/// Makes room for `more` turns. It doubles, but not far past `slots`, which is all that it can need for long.
#[inline(always)]
pub(super) fn make_room(turns: &mut Vec<Turn>, more: usize, slots: usize) {
    if turns.capacity() - turns.len() < more {
        grow(turns, more.max(turns.len().min(slots.saturating_sub(turns.len()))));
    }
}

impl Queue {
    /// Adds a turn if it belongs at the end, and tells whether it did.
    #[inline(always)]
    pub fn try_append(&mut self, turn: Turn, order: &RunOrder, slots: usize) -> bool {
        let goes_last = self.turns.last().is_none_or(|last| order.key(last.start) < order.key(turn.start));
        if goes_last {
            if self.turns.len() == self.turns.capacity() {
                self.make_room_to_append(slots);
            }
            self.turns.push(turn);
        }
        goes_last
    }

    /// Drops the tombstones if there are many, or starts and stops would fill the queue of a game that is not ticked.
    #[cold]
    fn make_room_to_append(&mut self, slots: usize) {
        if self.tombstones > self.turns.len() / 16 {
            self.compact();
        }
        make_room(&mut self.turns, 1, slots);
    }

    pub fn remove(&mut self, key: u64, order: &RunOrder) {
        let index = index_of(&self.turns, key, order);
        self.turns[index].bury();
        self.tombstones += 1;
    }

    /// Drops the tombstones.
    #[inline]
    pub fn compact(&mut self) {
        let live = self.turns.len() - self.tombstones;
        if mem::take(&mut self.tombstones) > 0 && live > 0 {
            let turns = self.turns.as_mut_slice();
            let first = turns.iter().take_while(|turn| !turn.is_tombstone()).count();
            let mut kept = first;
            // With no branch, since tombstones lie at random.
            for index in first..turns.len() {
                let turn = turns[index];
                turns[kept] = turn;
                kept += usize::from(!turn.is_tombstone());
            }
        }
        self.turns.truncate(live);
    }

    /// Sorts `others`, which are not in this queue. It uses the room after the queue's own turns.
    #[inline(never)]
    pub fn sort(&mut self, others: &mut [Turn], order: &RunOrder, slots: usize) {
        let key = |turn: &Turn| order.key(turn.start);
        // A bag gives up its newest member first, and most were added in order.
        if others.is_sorted_by(|a, b| key(a) > key(b)) {
            others.reverse();
        } else if others.len() < RADIX_SORT_FROM {
            // Most are in reverse order, as above.
            others.reverse();
            insertion_sort(others, order);
        } else {
            self.compact();
            let len = self.turns.len();
            make_room(&mut self.turns, others.len(), slots);
            self.turns.extend_from_slice(others);
            radix_sort(others, &mut self.turns[len..], order);
            self.turns.truncate(len);
        }
    }

    /// Merges in turns that are sorted. The queue has been compacted.
    pub fn merge(&mut self, arrivals: &[Turn], order: &RunOrder, slots: usize) {
        let mut old = self.turns.len();
        make_room(&mut self.turns, arrivals.len(), slots);
        self.turns.extend_from_slice(arrivals);
        let turns = self.turns.as_mut_slice();
        for (earlier, arrival) in arrivals.iter().enumerate().rev() {
            if old == 0 {
                return turns[..=earlier].copy_from_slice(&arrivals[..=earlier]);
            }
            let key = order.key(arrival.start);
            while old > 0 && order.key(turns[old - 1].start) > key {
                turns[old + earlier] = turns[old - 1];
                old -= 1;
            }
            turns[old + earlier] = *arrival;
        }
    }
}

fn insertion_sort(turns: &mut [Turn], order: &RunOrder) {
    for next in 1..turns.len() {
        let (turn, mut index) = (turns[next], next);
        while index > 0 && order.key(turns[index - 1].start) > order.key(turn.start) {
            turns[index] = turns[index - 1];
            index -= 1;
        }
        turns[index] = turn;
    }
}

/// Sorts on only those bits in which the keys differ. `spare` is as long as `turns`.
fn radix_sort(turns: &mut [Turn], spare: &mut [Turn], order: &RunOrder) {
    const DIGITS: usize = 1 << RADIX_BITS;
    let first = order.key(turns[0].start);
    let mut differing = turns.iter().fold(0, |bits, turn| bits | (order.key(turn.start) ^ first));
    let (mut from, mut to, mut swapped) = (turns, spare, false);
    while differing != 0 {
        let shift = differing.trailing_zeros();
        differing &= !((DIGITS as u64 - 1) << shift);
        let digit = |turn: &Turn| (order.key(turn.start) >> shift) as usize % DIGITS;
        let mut starts = [0u32; DIGITS];
        from.iter().for_each(|turn| starts[digit(turn)] += 1);
        starts.iter_mut().fold(0, |sum, count| sum + mem::replace(count, sum));
        for turn in &*from {
            let start = &mut starts[digit(turn)];
            to[*start as usize] = *turn;
            *start += 1;
        }
        (from, to, swapped) = (to, from, !swapped);
    }
    if swapped {
        to.copy_from_slice(from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scheduler::Order;

    #[test]
    fn stays_sorted_through_removals_and_merges_of_any_size() {
        for seed in 0..100 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut order = RunOrder::new([Order::ByStart, Order::ByType][seed as usize % 2]);
            [2, 0, 1].into_iter().for_each(|pool| order.rank(pool));
            let spread = 1 << rng.u32(..36);
            let mut starts: Vec<_> = (1..2000).map(|nth| Start::new(rng.u16(..3), nth * spread)).collect();
            rng.shuffle(&mut starts);
            let (mut queue, mut expected) = (Queue::default(), Vec::new());
            for _ in 0..6 {
                for key in expected.extract_if(.., |_| rng.bool()) {
                    queue.remove(key, &order);
                }
                let arrivals =
                    starts.drain(..rng.usize(..300)).map(|start| Turn::new(start, Address(0), TurnOwner::NOBODY));
                let mut arrivals = Vec::from_iter(arrivals);
                expected.extend(arrivals.iter().map(|turn| order.key(turn.start)));
                expected.sort_unstable();
                queue.compact();
                queue.sort(&mut arrivals, &order, 0);
                queue.merge(&arrivals, &order, 0);
                assert_eq!(Vec::from_iter(queue.turns.iter().map(|turn| order.key(turn.start))), expected);
            }
        }
    }
}
