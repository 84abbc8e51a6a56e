//! A value that a coroutine returns to its group. A state machine gets the `Goto` of its state's coroutines this way.
//!
//! The value is static, so storing one allocates nothing and a snapshot holds it. A save does not.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::Any;
use core::cell::RefCell;

use super::{Group, Scheduler, Shared};
use crate::protocol::{Context, WorldKind};

pub(crate) type GroupResult = &'static (dyn Any + Send + Sync);

/// By the index of each group, the result that has yet to be taken.
///
/// It is shared with every machine, which looks here in each update, and so need not reach the scheduler.
#[derive(Clone, Default)]
pub(crate) struct GroupResults(pub(super) Rc<RefCell<Vec<Option<GroupResult>>>>);

impl GroupResults {
    /// Whether `group`, or a later one with its index, has a result.
    #[inline(always)]
    pub(crate) fn may_have(&self, group: Group) -> bool {
        self.0.borrow().get(group.0.slot() as usize).is_some_and(Option::is_some)
    }

    pub(super) fn replace(&self, group: Group, result: Option<GroupResult>) -> Option<GroupResult> {
        let (mut results, index) = (self.0.borrow_mut(), group.0.slot() as usize);
        if results.len() <= index {
            results.resize(index + 1, None);
        }
        core::mem::replace(&mut results[index], result)
    }
}

impl Context<'_> {
    /// Replaces the result of the executing coroutine's group, and tells whether it has a group.
    pub(crate) fn set_group_result(&self, result: GroupResult) -> bool {
        let Some(shared) = Shared::of(self) else { return false };
        let table = shared.table.read();
        let group = table.executing().and_then(|slot| table.group_of(slot));
        group.map(|group| shared.results.replace(group, Some(result))).is_some()
    }
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    pub(crate) fn has_group(&self, group: Group) -> bool {
        self.table().find_group(group).is_some()
    }

    pub(crate) fn group_results(&self) -> GroupResults {
        self.core.shared.results.clone()
    }

    pub(crate) fn take_group_result(&self, group: Group) -> Option<GroupResult> {
        let results = &self.core.shared.results;
        if results.may_have(group) && self.has_group(group) { results.replace(group, None) } else { None }
    }
}
