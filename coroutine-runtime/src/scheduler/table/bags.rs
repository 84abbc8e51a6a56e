//! Many unordered sets of numbers, which share their memory.
//!
//! A bag is a chain of blocks from one free list, so memory follows the members as they move from bag to bag.

use core::mem;

use super::index_vec::IndexVec;
use super::{NONE, clone_in_place};

/// How many members a block holds.
const BLOCK: u32 = 14;
/// A position is `block * STRIDE + index`.
const STRIDE: u32 = 16;
/// The end of an empty bag. It looks like that of a full block, so that one test tells when to add a block.
const EMPTY: u32 = NONE / STRIDE * STRIDE + BLOCK;

pub struct Bags {
    /// By bag, the position after its newest member. Kept here, so that a push reads nothing from a cold block.
    ends: IndexVec<u32>,
    blocks: IndexVec<Block>,
    first_free: u32,
}

clone_in_place!(Bags { ends, blocks, first_free });

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block {
    members: [u32; BLOCK as usize],
    /// The end of the full block before it in its bag or, in a free block, the next free one.
    link: u32,
    bag: u32,
}

/// The members that [`Bags::take`] has taken out of a bag, and that have yet to be read.
pub struct Taken(u32);

/// The members of one block.
pub struct Members([u32; BLOCK as usize], u32);

impl Members {
    #[inline]
    pub fn as_slice(&self) -> &[u32] {
        &self.0[..self.1 as usize]
    }
}

impl Bags {
    pub fn new() -> Self {
        Self { ends: IndexVec::default(), blocks: IndexVec::default(), first_free: NONE }
    }

    /// Makes sure that bags `0..count` exist. Reading a bag that does not finds it empty.
    #[inline]
    pub fn open(&mut self, count: u32) {
        if self.ends.len() < count as usize {
            self.open_more(count);
        }
    }

    #[cold]
    fn open_more(&mut self, count: u32) {
        let ends = &mut *self.ends;
        ends.reserve_exact(count as usize - ends.len());
        ends.resize(count as usize, EMPTY);
    }

    /// Makes room for `total` members, however they are spread over the open bags.
    pub fn reserve(&mut self, total: usize) {
        let blocks = total / BLOCK as usize + total.min(self.ends.len()) + 1;
        let more = blocks.saturating_sub(self.blocks.len());
        self.blocks.reserve(more);
    }

    #[inline]
    pub fn is_empty(&self, bag: u32) -> bool {
        self.ends.get(bag as usize).is_none_or(|&end| end == EMPTY)
    }

    /// Adds a member to an open bag, and returns its position.
    #[inline(always)]
    pub fn push(&mut self, bag: u32, member: u32) -> u32 {
        let end = self.ends[bag];
        let position = if end % STRIDE >= BLOCK { self.add_block(bag) } else { end };
        self.ends[bag] = position + 1;
        *self.member_mut(position) = member;
        position
    }

    #[inline(never)]
    fn add_block(&mut self, bag: u32) -> u32 {
        if self.first_free == NONE {
            self.first_free = self.blocks.len() as u32;
            self.blocks.push(Block { members: [0; BLOCK as usize], link: NONE, bag });
        }
        let block = &mut self.blocks[self.first_free];
        block.bag = bag;
        mem::replace(&mut self.first_free, mem::replace(&mut block.link, self.ends[bag])) * STRIDE
    }

    /// Frees the block that holds `position`, and returns the end of the one before it.
    #[inline]
    fn free_block(&mut self, position: u32) -> u32 {
        let block = position / STRIDE;
        mem::replace(&mut self.blocks[block].link, mem::replace(&mut self.first_free, block))
    }

    pub fn bag_at(&self, position: u32) -> u32 {
        self.blocks[position / STRIDE].bag
    }

    /// Removes the member at `position`. Returns the member that has moved there, if one has.
    pub fn swap_remove(&mut self, position: u32) -> Option<u32> {
        let bag = self.bag_at(position);
        let last = self.ends[bag] - 1;
        let moved = *self.member_mut(last);
        *self.member_mut(position) = moved;
        self.ends[bag] = if last.is_multiple_of(STRIDE) { self.free_block(last) } else { last };
        (last != position).then_some(moved)
    }

    /// Empties a bag. Its members have to be [read](Self::next_block) to the end, and may be pushed again meanwhile.
    #[inline]
    pub fn take(&mut self, bag: u32) -> Taken {
        Taken(self.ends.get_mut(bag as usize).map_or(EMPTY, |end| mem::replace(end, EMPTY)))
    }

    /// The members of each block that is left.
    #[inline]
    pub fn peek(&self, taken: &Taken) -> impl Iterator<Item = &[u32]> {
        let mut end = taken.0;
        core::iter::from_fn(move || {
            let block = self.blocks.get((end / STRIDE) as usize)?;
            Some(&block.members[..(mem::replace(&mut end, block.link) % STRIDE) as usize])
        })
    }

    /// The newest block of those that are left. In a block, the oldest member is first.
    #[inline(always)]
    pub fn next_block(&mut self, taken: &mut Taken) -> Option<Members> {
        let members = Members(self.blocks.get((taken.0 / STRIDE) as usize)?.members, taken.0 % STRIDE);
        taken.0 = self.free_block(taken.0);
        Some(members)
    }

    #[inline(always)]
    fn member_mut(&mut self, position: u32) -> &mut u32 {
        &mut self.blocks[position / STRIDE].members[(position % STRIDE) as usize]
    }

    /// Hands `each` the bag, the position and the number of every member.
    pub fn for_each(&self, mut each: impl FnMut(u32, u32, u32)) {
        // There are far fewer blocks than bags, so each chain is found from its newest block.
        for (newest, &Block { bag, .. }) in (0..).zip(self.blocks.iter()) {
            let mut end = Some(self.ends[bag]).filter(|end| end / STRIDE == newest).unwrap_or(EMPTY);
            while let Some(block) = self.blocks.get((end / STRIDE) as usize) {
                assert_eq!(block.bag, bag, "a block names its bag");
                let first = end / STRIDE * STRIDE;
                (first..end).zip(block.members).for_each(|(position, member)| each(bag, position, member));
                end = block.link;
            }
        }
    }
}
