//! The result that a coroutine has left for the state machine that holds its group.

use alloc::vec::Vec;
use core::mem;

use super::{Table, clone_in_place, slot_in};
use crate::scheduler::Transition;

#[derive(Default)]
pub(super) struct Results {
    /// By group, as far as the last that a machine has held.
    by_group: Vec<Option<Transition>>,
    count: usize,
}

clone_in_place!(Results { by_group, count });

impl Table {
    #[inline]
    pub fn has_results(&self) -> bool {
        self.groups.results.count > 0
    }

    pub fn result(&self, group: u32) -> Option<Transition> {
        *self.groups.results.by_group.get(group as usize)?
    }

    /// Makes room for the result of a group, so that setting one allocates nothing.
    pub fn reserve_result(&mut self, group: u32) {
        slot_in(&mut self.groups.results.by_group, group, None);
    }

    pub fn replace_result(&mut self, group: u32, result: Option<Transition>) -> Option<Transition> {
        result.or(self.result(group))?;
        let Results { by_group, count } = &mut self.groups.results;
        let old = mem::replace(slot_in(by_group, group, None), result);
        *count = *count + usize::from(result.is_some()) - usize::from(old.is_some());
        old
    }
}
