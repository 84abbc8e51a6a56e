//! A value that a coroutine returns to its group. A state machine gets the `Goto` of its state's coroutines this way.
//!
//! The value is static, so storing one allocates nothing and a snapshot holds it. A save does not.

use core::any::Any;

use super::{Group, Scheduler, Shared};
use crate::protocol::{Context, WorldKind};

pub(crate) type GroupResult = &'static (dyn Any + Send + Sync);

impl Context<'_> {
    /// Replaces the result of the executing coroutine's group, and tells whether it has a group.
    pub(crate) fn set_group_result(&self, result: GroupResult) -> bool {
        let Some(shared) = Shared::of(self) else { return false };
        let mut book = shared.book_mut();
        let Some(group) = book.groups.of(book.current) else { return false };
        book.groups.records[group as usize].result = Some(result);
        true
    }
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    pub(crate) fn has_group(&self, group: Group) -> bool {
        self.find_group(group).is_some()
    }

    pub(crate) fn take_group_result(&self, group: Group) -> Option<GroupResult> {
        let group = self.find_group(group)?;
        self.book_mut().groups.records[group as usize].result.take()
    }
}
