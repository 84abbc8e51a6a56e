//! A value that a coroutine leaves with its group, for the layer above that made the group.
//!
//! A note is static, so leaving one allocates nothing and a snapshot holds it. A save does not.

use core::any::Any;

use super::{Group, Scheduler, Shared};
use crate::time::Context;

pub(crate) type Note = &'static (dyn Any + Send + Sync);

impl Context<'_> {
    /// Replaces the note of the executing coroutine's group, and tells whether it has a group.
    pub(crate) fn leave_note(&self, note: Note) -> bool {
        let Some(shared) = Shared::of(self) else { return false };
        let mut book = shared.book_mut();
        let Some(group) = book.groups.of(book.current) else { return false };
        book.groups.records[group as usize].note = Some(note);
        true
    }
}

impl<W> Scheduler<W> {
    pub(crate) fn has_group(&self, group: Group) -> bool {
        self.find_group(group).is_some()
    }

    pub(crate) fn take_note(&self, group: Group) -> Option<Note> {
        let group = self.find_group(group)?;
        self.book_mut().groups.records[group as usize].note.take()
    }
}
