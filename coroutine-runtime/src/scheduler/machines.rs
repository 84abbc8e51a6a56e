//! What the scheduler knows of state machines: which holds each group, and the `Goto` that waits there for it.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::string::String;
use core::any::TypeId;
use core::cell::{Cell, RefCell};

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
    by_group: RefCell<BTreeMap<Claim<Group>, Tenant>>,
    next_number: Cell<u64>,
    /// How many are [presumed](Tenant::is_presumed).
    presumed: Cell<usize>,
    /// False only if no group has a result, and no machine is presumed.
    has_news: Cell<bool>,
}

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
    claim: Claim<Group>,
    number: u64,
}

impl Lease {
    pub(crate) const NONE: Self = Self { claim: Claim::NONE, number: 0 };
}

impl Tenants {
    #[inline(always)]
    pub(crate) fn has_news(&self) -> bool {
        self.has_news.get()
    }

    pub(super) fn note_news(&self) {
        self.has_news.set(true);
    }

    /// Lends the tenant of `lease`, unless another has taken over.
    fn with<T>(&self, lease: Lease, work: impl FnOnce(&mut Tenant) -> T) -> Option<T> {
        self.by_group.borrow_mut().get_mut(&lease.claim).filter(|tenant| tenant.number == lease.number).map(work)
    }

    fn set_presumed(&self, tenant: &mut Tenant, is_presumed: bool) {
        self.presumed.set(self.presumed.get() + usize::from(is_presumed) - usize::from(tenant.is_presumed));
        tenant.is_presumed = is_presumed;
    }

    /// Notes that the machine of `lease` is in use.
    pub(crate) fn confirm(&self, lease: Lease) {
        if self.presumed.get() > 0 {
            self.with(lease, |tenant| self.set_presumed(tenant, false));
        }
    }

    /// Ends a lease, and leaves its group as it is.
    pub(crate) fn release(&self, lease: Lease) {
        if self.with(lease, |tenant| self.set_presumed(tenant, false)).is_some() {
            self.by_group.borrow_mut().remove(&lease.claim);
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
        Some(Lease { claim, number })
    }

    /// The group of `lease`, unless that is stale or has been taken over.
    pub(crate) fn leased(&self, lease: Lease) -> Option<Group> {
        self.tenants().with(lease, |_| ()).and(self.resolve(lease.claim))
    }

    /// The same, unless its machine is only presumed to hold it.
    pub(crate) fn surely_leased(&self, lease: Lease) -> Option<Group> {
        self.tenants().with(lease, |tenant| tenant.is_presumed).filter(|is_presumed| !is_presumed)?;
        self.resolve(lease.claim)
    }

    /// Whether the group of `lease` has no member, pause or result, and no cleanup is pending.
    #[inline]
    pub(crate) fn is_at_rest(&self, lease: Lease) -> bool {
        !self.core.cleanups.may_have_more() && self.table().is_blank(lease.claim.id)
    }

    /// Whether the machine of `lease` may have a result. Asking shows that it is in use.
    pub(crate) fn may_have_result(&self, lease: Lease) -> bool {
        let (table, tenants) = (self.table(), self.tenants());
        tenants.confirm(lease);
        tenants.has_news.set(table.has_results() || tenants.presumed.get() > 0);
        table.find_group(lease.claim.id).and_then(|group| table.result(group)).is_some()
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
        let with_id = by_group.range_mut(Claim { id: group, ..Claim::NONE }..).take_while(|each| each.0.id == group);
        if let Some((claim, tenant)) = with_id.filter(|each| fits(&each.1.name)).max_by_key(|each| each.1.number) {
            tenants.set_presumed(tenant, true);
            self.table_mut().set_birth(group.into(), claim.birth);
        }
    }
}
