//! A table that grows through `&self` and never moves what it holds.
//!
//! A coroutine is resumed where it lies, and may start others of its own type meanwhile.

use alloc::boxed::Box;
use core::cell::OnceCell;

const CHUNK: usize = 64;
/// Chunks in a page, and pages in the table. That makes room for 2^24 items.
const FAN_OUT: usize = 512;

type Level<T> = [OnceCell<Box<T>>; FAN_OUT];
type Page<T> = Level<[T; CHUNK]>;

pub(super) struct StableVec<T> {
    /// Inline, which saves most tables one load in each look-up.
    first_page: Page<T>,
    later_pages: OnceCell<Box<Level<Page<T>>>>,
}

/// An index's page, and its chunk in that page.
#[inline(always)]
fn locate(index: u32) -> (usize, usize) {
    let chunk = index as usize / CHUNK;
    (chunk / FAN_OUT, chunk % FAN_OUT)
}

/// Built on the heap, since a chunk of large states might not fit on the stack.
fn boxed_array<T: Default, const N: usize>() -> Box<[T; N]> {
    let items: Box<[T]> = (0..N).map(|_| T::default()).collect();
    items.try_into().unwrap_or_else(|_| unreachable!("it has N items"))
}

impl<T: Default> StableVec<T> {
    pub(super) fn new() -> Self {
        Self { first_page: [const { OnceCell::new() }; FAN_OUT], later_pages: OnceCell::new() }
    }

    #[inline(always)]
    fn chunk_of(&self, index: u32) -> &[T; CHUNK] {
        let (page, chunk) = locate(index);
        let page = if page == 0 { Some(&self.first_page) } else { self.later_page(page) };
        page.and_then(|page| page[chunk].get()).expect("the item was made")
    }

    #[inline(always)]
    fn later_page(&self, page: usize) -> Option<&Page<T>> {
        Some(self.later_pages.get()?[page].get()?)
    }

    /// The item at `index`, which [`make`](Self::make) has been called for.
    #[inline(always)]
    pub(super) fn get(&self, index: u32) -> &T {
        &self.chunk_of(index)[index as usize % CHUNK]
    }

    /// The item at `index`, which is a default one if it is new.
    pub(super) fn make(&self, index: u32) -> &T {
        let (page, chunk) = locate(index);
        let page = match page {
            0 => &self.first_page,
            _ => self.later_pages.get_or_init(boxed_array)[page].get_or_init(boxed_array),
        };
        page[chunk].get_or_init(boxed_array);
        self.get(index)
    }

    /// Makes the first `len` items.
    pub(super) fn make_all(&self, len: u32) {
        (0..len).step_by(CHUNK).for_each(|index| _ = self.make(index));
    }

    /// The first `len` items, which have all been made, in slices.
    pub(super) fn chunks(&self, len: u32) -> impl Iterator<Item = &[T]> {
        (0..len).step_by(CHUNK).map(move |first| &self.chunk_of(first)[..CHUNK.min((len - first) as usize)])
    }

    pub(super) fn iter(&self, len: u32) -> impl Iterator<Item = &T> {
        self.chunks(len).flatten()
    }
}

#[cfg(test)]
mod tests {
    use core::cell::Cell;

    use super::*;

    #[test]
    fn every_index_has_an_item_of_its_own() {
        let table = StableVec::<Cell<u32>>::new();
        let indices = [0, 1, 63, 64, 32_767, 32_768, (1 << 24) - 1];
        indices.into_iter().for_each(|index| table.make(index).set(index));
        assert_eq!(indices.map(|index| table.get(index).get()), indices);
        assert_eq!(table.iter(65).map(Cell::get).sum::<u32>(), 1 + 63 + 64);
    }
}
