//! Building a book from a save. The caller has checked every slot that it passes.

use super::signals::ANSWERED;
use super::{Answer, Book, Entry, Flags, U24, UNRANKED, queues};
use crate::scheduler::Outcome;
use crate::scheduler::id::{Key, LIMIT};

impl Book {
    /// Adds `used` slots for the caller to fill, and a free one for each of `next_ids`, to be taken in that order.
    pub fn open_slots(&mut self, used: usize, next_ids: &[Key]) {
        self.len = used as u32;
        self.entries.open(queues::FIRST_BUCKET);
        self.entries.reserve(used + next_ids.len());
        (0..used + next_ids.len()).for_each(|_| _ = self.entries.add(Entry::vacant(0)));
        for key in next_ids.iter().rev() {
            let entry = &mut self.entries[key.slot()];
            *entry = Entry::vacant(key.generation());
            if key.generation() < LIMIT {
                entry.at = core::mem::replace(&mut self.first_free, key.slot()).into();
            }
        }
    }

    /// Puts `pool` last among the types, unless it has a place.
    pub fn ensure_ranked(&mut self, pool: u16) {
        if *self.open_rank(pool) == UNRANKED {
            self.rank(pool);
        }
    }

    /// Gives an entry its state, and files it under the wait that it has been set.
    pub fn resume_loaded(&mut self, slot: u32, cell: U24) {
        self.entries[slot].cell = cell;
        self.ensure_ranked(self.entries[slot].origin.pool());
        if !self.entries[slot].flags.any(Flags::PAUSED) {
            self.file(slot);
        }
    }

    /// Subscribes `owner` to the end of `target`, or to news of it that has come. Tickets count up from zero.
    pub fn rejoin(&mut self, owner: u32, target: u32, outcome: Option<Outcome>) {
        match outcome {
            Some(outcome) => self.joins.add(owner, ANSWERED, Answer::Early(outcome)),
            None => self.joins.add(owner, target + 1, Answer::Unknown),
        };
        self.entries[owner].flags.set(Flags::LISTENING, true);
    }
}
