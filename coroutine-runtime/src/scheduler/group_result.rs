//! A value that a coroutine returns to its group. A state machine gets the `Goto` of its state's coroutines this way.
//!
//! The value is static, so storing one allocates nothing and a snapshot holds it. A save does not.

use alloc::borrow::ToOwned;
use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::Any;
use core::cell::{Cell, RefCell};

use super::{Group, Scheduler, Shared};
use crate::generated::rarely;
use crate::protocol::{Context, WorldKind};

pub(crate) type GroupResult = &'static (dyn Any + Send + Sync);

/// By the index of each group, the result that has yet to be taken.
///
/// It is shared with every machine, which looks here in each update, and so need not reach the scheduler.
#[derive(Default)]
pub(crate) struct GroupResults {
    by_group: RefCell<Vec<Option<GroupResult>>>,
    /// How many there are.
    count: Cell<usize>,
    /// How many machines take the results of each group. A restore leaves this as it is, as it does the machines.
    takers: RefCell<BTreeMap<Group, u32>>,
}

impl GroupResults {
    pub(crate) fn add_taker(&self, group: Group) {
        *self.takers.borrow_mut().entry(group).or_default() += 1;
    }

    pub(crate) fn remove_taker(&self, group: Group) {
        let mut takers = self.takers.borrow_mut();
        if let Some(count @ 2..) = takers.remove(&group) {
            takers.insert(group, count - 1);
        }
    }

    /// Whether `group`, or a later one with its index, has a result.
    #[inline(always)]
    pub(crate) fn may_have(&self, group: &Group) -> bool {
        if self.count.get() == 0 {
            return false;
        }
        rarely();
        self.has_at(*group)
    }

    #[inline(never)]
    fn has_at(&self, group: Group) -> bool {
        self.by_group.borrow().get(group.0.slot() as usize).is_some_and(Option::is_some)
    }

    pub(super) fn replace(&self, group: Group, result: Option<GroupResult>) -> Option<GroupResult> {
        let (mut results, index) = (self.by_group.borrow_mut(), group.0.slot() as usize);
        if results.len() <= index {
            results.resize(index + 1, None);
        }
        let old = core::mem::replace(&mut results[index], result);
        self.count.set(self.count.get() + usize::from(result.is_some()) - usize::from(old.is_some()));
        old
    }

    pub(super) fn capture(&self, copy: &mut Vec<Option<GroupResult>>) {
        copy.clone_from(&self.by_group.borrow());
    }

    pub(super) fn restore(&self, copy: &[Option<GroupResult>]) {
        copy.clone_into(&mut self.by_group.borrow_mut());
        self.count.set(copy.iter().flatten().count());
    }
}

impl Context<'_> {
    /// Replaces the result of the innermost group around the executing coroutine that has a taker, and tells whether
    /// there is one.
    pub(crate) fn set_group_result(&self, result: GroupResult) -> bool {
        let Some(shared) = Shared::of(self) else { return false };
        let table = shared.table.read();
        let own = table.executing().and_then(|slot| table.group_of(slot));
        let mut around = core::iter::successors(own, |group| table.parent_of(group.0.slot()));
        let group = around.find(|group| shared.results.takers.borrow().contains_key(group));
        group.map(|group| shared.results.replace(group, Some(result))).is_some()
    }
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    pub(crate) fn has_group(&self, group: Group) -> bool {
        self.find_group(group).is_some()
    }

    /// Whether `group` has no member, pause or result, and no cleanup is pending.
    #[inline]
    pub(crate) fn is_at_rest(&self, group: Group) -> bool {
        !(self.core.cleanups.may_have_more() || self.core.shared.results.may_have(&group))
            && self.table().is_blank(group)
    }

    pub(crate) fn group_results(&self) -> Rc<GroupResults> {
        self.core.shared.results.clone()
    }

    pub(crate) fn take_group_result(&self, group: Group) -> Option<GroupResult> {
        let results = &self.core.shared.results;
        if results.may_have(&group) && self.has_group(group) { results.replace(group, None) } else { None }
    }
}
