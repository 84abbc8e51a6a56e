//! A table that grows through `&self` and never moves what it holds.
//!
//! A coroutine is resumed where it lies, and may start others of its own type meanwhile.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::{Cell, OnceCell};

use crate::generated::rarely;
use crate::scheduler::table::Address;

/// The last chunk is never made, so `u32::MAX` is no address.
const CHUNKS: usize = 256;

/// An item's address is `chunk * STRIDE + offset`.
const STRIDE: usize = 1 << 24;

/// By chunk, how many items come before it. Each adds 64 and a 25th, so little is unused and there is room for 2^25.
static ITEMS_BEFORE: [u32; CHUNKS] = {
    let (mut items, mut chunk) = ([0; CHUNKS], 1);
    while chunk < CHUNKS {
        items[chunk] = items[chunk - 1] + 64 + items[chunk - 1] / 25;
        chunk += 1;
    }
    assert!(items[CHUNKS - 1] > 1 << 25);
    assert!(items[CHUNKS - 1] - items[CHUNKS - 2] < Address::OWN_CLOCK, "no offset has that bit");
    items
};

pub(crate) struct StableVec<T> {
    chunks: [OnceCell<Box<[T]>>; CHUNKS],
    len: Cell<u32>,
}

/// The chunk of the item that has `nth` before it.
#[inline(never)]
fn chunk_of(nth: u32) -> usize {
    assert!(nth < ITEMS_BEFORE[CHUNKS - 1], "too many items of one type");
    ITEMS_BEFORE.partition_point(|&before| before <= nth) - 1
}

/// The address of the item that has `nth` before it.
pub(super) fn address_of(nth: u32) -> u32 {
    let chunk = chunk_of(nth);
    (chunk * STRIDE) as u32 + (nth - ITEMS_BEFORE[chunk])
}

/// How many items come before the one at `address`.
#[inline]
pub(super) fn index_of(address: u32) -> usize {
    ITEMS_BEFORE[address as usize / STRIDE] as usize + address as usize % STRIDE
}

/// The chunk that was last used, which saves finding it again for a neighbour.
pub(super) struct LastChunk<'a, T> {
    items: &'a [T],
    first_address: u32,
}

impl<T> LastChunk<'_, T> {
    pub(super) const NONE: Self = Self { items: &[], first_address: 0 };
}

impl<T: Default> StableVec<T> {
    pub(crate) const fn new() -> Self {
        Self { chunks: [const { OnceCell::new() }; CHUNKS], len: Cell::new(0) }
    }

    /// The item at an address that [`push`](Self::push) gave.
    #[inline(always)]
    pub(crate) fn get(&self, address: u32) -> Option<&T> {
        let offset = address as usize % STRIDE;
        match self.chunks[address as usize / STRIDE].get() {
            Some(items) if offset < items.len() => Some(&items[offset]),
            _ => None,
        }
    }

    /// As [`get`](Self::get), for one of many that tend to be near each other.
    #[inline]
    pub(super) fn get_near<'a>(&'a self, address: u32, last: &mut LastChunk<'a, T>) -> Option<&'a T> {
        let offset = address.wrapping_sub(last.first_address) as usize;
        if offset < last.items.len() {
            return Some(&last.items[offset]);
        }
        rarely();
        if let Some(items) = self.chunks[address as usize / STRIDE].get() {
            *last = LastChunk { items, first_address: address - address % STRIDE as u32 };
        }
        self.get(address)
    }

    /// The item at an address, and those that lie right after it in memory. `count` is the most that are wanted.
    pub(crate) fn items_from(&self, address: u32, count: usize) -> &[T] {
        let Some(items) = self.chunks[address as usize / STRIDE].get() else { return &[] };
        let items = items.split_at(address as usize % STRIDE).1;
        items.split_at(count.min(items.len())).0
    }

    pub(super) fn len(&self) -> u32 {
        self.len.get()
    }

    /// Adds an item, and returns its address. It is a default one, or one that [`set_len`](Self::set_len) left.
    pub(crate) fn push(&self) -> u32 {
        let address = address_of(self.len.replace(self.len.get() + 1));
        self.make(address as usize / STRIDE);
        address
    }

    /// Makes room for `more` items.
    pub(super) fn reserve(&self, more: u32) {
        if more > 0 {
            for chunk in chunk_of(self.len.get())..chunk_of(self.len.get() + more - 1) + 1 {
                self.make(chunk);
            }
        }
    }

    /// Drops nothing. There has to be room for that many.
    pub(crate) fn set_len(&self, len: u32) {
        self.len.set(len);
    }

    fn make(&self, chunk: usize) {
        if self.chunks[chunk].get().is_none() {
            let len = ITEMS_BEFORE[chunk + 1] - ITEMS_BEFORE[chunk];
            let mut items = Vec::with_capacity(len as usize);
            for _ in 0..len {
                items.push(T::default());
            }
            _ = self.chunks[chunk].set(items.into_boxed_slice());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_address_has_an_item_of_its_own_and_its_neighbours_follow_in_order() {
        let table = StableVec::<Cell<u32>>::new();
        table.reserve(1000);
        let addresses = Vec::from_iter((0..50_000).map(|_| table.push()));
        (0..).zip(&addresses).for_each(|(nth, &address)| table.get(address).unwrap().set(nth));
        for (nth, &address) in (0..).zip(&addresses[..49_000]) {
            let next = table.items_from(address, 3);
            assert!(!next.is_empty() && next.iter().map(Cell::get).eq(nth..nth + next.len() as u32));
        }
        assert!(table.get(u32::MAX).is_none());
    }
}
