//! What the scheduler knows of state machines: which holds each group, and the `Goto` that waits there for it.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::string::String;
use core::any::TypeId;
use core::cell::{Cell, RefCell};
use core::ops::RangeInclusive;

use super::claim::Epoch;
use super::on_demand::OnDemand;
use super::{Claim, Group, Scheduler, Shared};
use crate::protocol::{Context, WorldKind, without_paths};

/// What a coroutine asks of the machine that holds its group.
#[derive(Clone, Copy)]
pub(crate) enum Transition {
    /// To the state whose type has this id and name.
    Change(fn() -> TypeId, fn() -> &'static str),
    /// To the state that a save calls so.
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a load makes one"))]
    ChangeByName(&'static str),
    Destroy,
}

impl Transition {
    /// What a save calls the state that it leads to.
    pub(crate) fn target(self) -> Option<String> {
        match self {
            Self::Change(_, path) => Some(without_paths(path())),
            Self::ChangeByName(name) => Some(name.into()),
            Self::Destroy => None,
        }
    }
}

/// The machines of one scheduler. Each shares this, so that a calm update need not reach the scheduler.
///
/// A restore leaves it as it is, as it does the machines.
#[derive(Default)]
pub(crate) struct Tenants {
    /// A lease has one more entry for each load that [presumed](Tenant::is_presumed) it.
    by_group: OnDemand<RefCell<BTreeMap<Claim<Group>, Tenant>>>,
    next_number: Cell<u64>,
    /// How many are [presumed](Tenant::is_presumed).
    presumed: Cell<usize>,
    /// False only if no group has a result, and no machine is presumed.
    has_news: Cell<bool>,
}

#[derive(Clone)]
struct Tenant {
    /// That of the machine's [`Lease`]. Any older one for the group has been taken over.
    number: u64,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a save asks"))]
    name: Rc<str>,
    /// A save from elsewhere gave the group to a machine of this name, which may be this one, built in its place. It
    /// counts as that once it is used. Until then, ending it leaves the group alone.
    is_presumed: bool,
}

/// One machine's hold on a group.
#[derive(Clone, Copy)]
pub(crate) struct Lease {
    group: Group,
    number: u64,
}

impl Lease {
    pub(crate) const NONE: Self = Self { group: Group::NONE, number: 0 };
}

/// The claims on every group that has had this id.
fn with_id(id: Group) -> RangeInclusive<Claim<Group>> {
    Claim { id, birth: Epoch::NEVER }..=Claim { id, birth: Epoch::LAST }
}

impl Tenants {
    #[inline(always)]
    pub(crate) fn has_news(&self) -> bool {
        self.has_news.get()
    }

    pub(super) fn note_news(&self) {
        self.has_news.set(true);
    }

    fn set_presumed(&self, tenant: &mut Tenant, is_presumed: bool) {
        self.presumed.set(self.presumed.get() + usize::from(is_presumed) - usize::from(tenant.is_presumed));
        tenant.is_presumed = is_presumed;
    }

    /// Notes that the machine of `lease` is in use.
    pub(crate) fn confirm(&self, lease: Lease) {
        if self.presumed.get() > 0 {
            let mut by_group = self.by_group.borrow_mut();
            let own = by_group.range_mut(with_id(lease.group)).filter(|(_, tenant)| tenant.number == lease.number);
            own.for_each(|(_, tenant)| self.set_presumed(tenant, false));
        }
    }

    /// Ends a lease, and leaves its group as it is.
    pub(crate) fn release(&self, lease: Lease) {
        self.confirm(lease);
        let mut by_group = self.by_group.borrow_mut();
        while let Some((&claim, _)) = by_group.range(with_id(lease.group)).find(|each| each.1.number == lease.number) {
            by_group.remove(&claim);
        }
    }
}

impl Context<'_> {
    /// Replaces the result of the innermost group around the executing coroutine that a machine holds, and tells
    /// whether there is one.
    pub(crate) fn set_group_result(&self, result: Transition) -> bool {
        let Some(Shared { table, tenants, .. }) = Shared::of(self) else { return false };
        let mut table = table.write();
        let own = table.executing().and_then(|slot| table.group_of(slot));
        let is_held = |&id: &Group| {
            table.birth(id.into()).is_some_and(|birth| tenants.by_group.borrow().contains_key(&Claim { id, birth }))
        };
        let held = core::iter::successors(own, |&group| table.parent_of(table.find_group(group)?)).find(is_held);
        let Some(group) = held.and_then(|group| table.find_group(group)) else { return false };
        table.replace_result(group, Some(result));
        tenants.note_news();
        true
    }
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    pub(crate) fn tenants(&self) -> &Rc<Tenants> {
        &self.core.shared.tenants
    }

    /// Gives a group, if it exists, to the machine of this name. That takes over from any other.
    pub(crate) fn lease(&self, group: Group, name: &Rc<str>) -> Option<Lease> {
        let (index, tenants) = (self.find_group(group)?, self.tenants());
        self.table_mut().reserve_result(index);
        let (claim, number) = (self.claim(group), tenants.next_number.replace(tenants.next_number.get() + 1));
        let former =
            tenants.by_group.borrow_mut().insert(claim, Tenant { number, name: name.clone(), is_presumed: false });
        former.into_iter().for_each(|mut former| tenants.set_presumed(&mut former, false));
        Some(Lease { group, number })
    }

    /// The group of `lease`, unless that is stale or has been taken over.
    pub(crate) fn leased(&self, lease: Lease) -> Option<Group> {
        self.is_presumed(lease).map(|_| lease.group)
    }

    /// The same, unless its machine is only presumed to hold it.
    pub(crate) fn surely_leased(&self, lease: Lease) -> Option<Group> {
        (!self.is_presumed(lease)?).then_some(lease.group)
    }

    /// `None` if `lease` does not hold what its group's id names now.
    fn is_presumed(&self, lease: Lease) -> Option<bool> {
        let claim = Claim { id: lease.group, birth: self.table().birth(lease.group.into())? };
        let by_group = self.tenants().by_group.borrow();
        by_group.get(&claim).filter(|tenant| tenant.number == lease.number).map(|tenant| tenant.is_presumed)
    }

    /// Whether the group of `lease` has no member, pause or result, and no cleanup is pending.
    #[inline]
    pub(crate) fn is_at_rest(&self, lease: Lease) -> bool {
        !self.core.cleanups.may_have_more() && self.table().is_blank(lease.group)
    }

    /// Whether the machine of `lease` may have a result. Asking shows that it is in use.
    pub(crate) fn may_have_result(&self, lease: Lease) -> bool {
        let (table, tenants) = (self.table(), self.tenants());
        tenants.confirm(lease);
        tenants.has_news.set(table.has_results() || tenants.presumed.get() > 0);
        table.find_group(lease.group).and_then(|group| table.result(group)).is_some()
    }

    pub(crate) fn take_result(&self, lease: Lease) -> Option<Transition> {
        let group = self.find_group(self.leased(lease)?)?;
        self.table_mut().replace_result(group, None)
    }

    /// The name of the machine that holds a group.
    #[cfg(feature = "serde")]
    pub(crate) fn tenant_of(&self, group: Group) -> Option<String> {
        self.tenants().by_group.borrow().get(&self.claim(group)).map(|tenant| (*tenant.name).into())
    }

    /// After a load from elsewhere, leaves `group` to a machine that has had its id and whose name `fits`.
    #[cfg(feature = "serde")]
    pub(crate) fn presume_tenant(&self, group: Group, fits: impl Fn(&str) -> bool) {
        let tenants = self.tenants();
        let mut by_group = tenants.by_group.borrow_mut();
        let fitting = by_group.range(with_id(group)).map(|(_, tenant)| tenant).filter(|tenant| fits(&tenant.name));
        if let Some(tenant) = fitting.max_by_key(|tenant| tenant.number) {
            let mut tenant = Tenant { is_presumed: false, ..tenant.clone() };
            tenants.set_presumed(&mut tenant, true);
            by_group.insert(self.claim(group), tenant);
        }
    }
}
