//! A `Vec` that is indexed by the table's 32-bit numbers.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut, Index, IndexMut};

use super::clone_in_place;

/// All its bounds checks share one panic. A `Vec` would add a call and a source location to the program for each.
pub struct IndexVec<T> {
    items: Vec<T>,
}

clone_in_place!(IndexVec<T> { items });

#[cold]
#[inline(never)]
#[cfg_attr(debug_assertions, track_caller)]
fn out_of_bounds() -> ! {
    unreachable!("an index lies outside the scheduler's table")
}

impl<T> Default for IndexVec<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

impl<T> Index<u32> for IndexVec<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        let Some(item) = self.items.get(index as usize) else { out_of_bounds() };
        item
    }
}

impl<T> IndexMut<u32> for IndexVec<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        let Some(item) = self.items.get_mut(index as usize) else { out_of_bounds() };
        item
    }
}

impl<T> Deref for IndexVec<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for IndexVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}
