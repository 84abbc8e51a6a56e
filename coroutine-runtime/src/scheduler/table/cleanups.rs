//! The ended runs whose `finally` cleanups have yet to run, oldest first.

use super::{EndedRun, Table};
use crate::scheduler::CoroutineId;

/// A place in the list. It is emptied when its cleanups begin, and dropped once those before it are over too.
pub(super) type PendingCleanup = Option<(EndedRun, u32)>;

impl Table {
    /// The length of the list.
    #[inline]
    pub fn pending_cleanups(&self) -> usize {
        self.cleanups.len()
    }

    /// Adds a run, with how deep in a chain of starts its cleanups count as being.
    pub fn queue_cleanup(&mut self, ended: EndedRun, depth: u32) {
        if let Some(registration) = self.find(ended.id).and_then(|slot| self.registrations.get_mut(slot as usize)) {
            registration.pending_cleanup = self.cleanups.len() as u32;
        }
        self.cleanups.push(Some((ended, depth)));
        self.progress.interrupted = true;
    }

    /// Where the last run of a registered coroutine is in the list, if its cleanups have yet to begin.
    pub fn find_cleanup(&self, id: CoroutineId) -> Option<usize> {
        let index = self.registrations.get(self.keys.home(id.0).slot() as usize)?.pending_cleanup as usize;
        self.cleanups.get(index)?.is_some_and(|(ended, _)| ended.id == id).then_some(index)
    }

    /// Takes out what [`queue_cleanup`](Self::queue_cleanup) was given, unless that has been done.
    pub fn begin_cleanup(&mut self, index: usize) -> Option<(EndedRun, u32)> {
        self.cleanups[index].take()
    }

    /// Shortens the list to `len`, once the cleanups from there on have run.
    pub fn end_cleanups(&mut self, len: usize) {
        debug_assert!(self.cleanups[len..].iter().all(Option::is_none));
        self.cleanups.truncate(len);
    }
}
