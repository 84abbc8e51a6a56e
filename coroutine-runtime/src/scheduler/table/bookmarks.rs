//! Where an executing coroutine has got to among the events of each kind, so that its next wait carries on from there.
//!
//! Each branch of a combinator is a reader of its own. It starts from the bookmarks of the code around it, and that
//! code goes on from the furthest of its branches. Bookmarks last until the coroutine suspends.

use alloc::vec::Vec;

use super::clone_in_place;
use crate::protocol::EventKind;

#[derive(Default)]
pub struct Bookmarks {
    marks: Vec<Bookmark>,
}

clone_in_place!(Bookmarks { marks });

#[derive(Clone, Copy)]
struct Bookmark {
    owner: u32,
    /// How many combinators lie around the reader.
    depth: u32,
    /// The reader is a branch that has had its turn.
    aside: bool,
    event: EventKind,
    /// The number of the first event that the next wait may hear.
    since: u64,
}

impl Bookmarks {
    pub fn get(&self, owner: u32, event: EventKind) -> Option<u64> {
        let own = self.marks.iter().filter(|mark| (mark.owner, mark.event, mark.aside) == (owner, event, false));
        own.map(|mark| mark.since).max()
    }

    /// Moves a bookmark on, and never back.
    pub fn set(&mut self, owner: u32, depth: u32, event: EventKind, since: u64) {
        self.put(Bookmark { owner, depth, aside: false, event, since });
    }

    pub fn leave_branch(&mut self, owner: u32, depth: u32) {
        while let Some(mark) = self.take(|mark| (mark.owner, mark.depth, mark.aside) == (owner, depth, false)) {
            self.put(Bookmark { aside: true, ..mark });
        }
    }

    pub fn join_branches(&mut self, owner: u32, depth: u32) {
        while let Some(mark) = self.take(|mark| (mark.owner, mark.depth) == (owner, depth)) {
            self.put(Bookmark { depth: depth - 1, aside: false, ..mark });
        }
    }

    pub fn forget(&mut self, owner: u32) {
        self.marks.retain(|mark| mark.owner != owner);
    }

    fn take(&mut self, wanted: impl Fn(&Bookmark) -> bool) -> Option<Bookmark> {
        self.marks.iter().position(wanted).map(|index| self.marks.swap_remove(index))
    }

    /// Keeps one bookmark for each reader and kind, the furthest, so that there are only ever a few.
    fn put(&mut self, new: Bookmark) {
        let reader = |mark: &Bookmark| (mark.owner, mark.depth, mark.aside, mark.event);
        let old = self.take(|mark| reader(mark) == reader(&new));
        self.marks.push(Bookmark { since: old.map_or(new.since, |old| old.since.max(new.since)), ..new });
    }
}
