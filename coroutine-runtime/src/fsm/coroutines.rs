//! The coroutines that a machine's current state has started.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::mem;
use core::ops::Deref;

use super::{Context, Error, Fsm, State};
use crate::scheduler::{Claim, CoroutineId, Group, Handle, Lease, Scheduler, Script, Tenants, Transition};

/// Bounds the work of leaving a state whose cleanups keep starting more coroutines in its group.
const MAX_CLEANUP_ROUNDS: usize = 64;

/// A machine's group in a scheduler. It holds the coroutines of the current state.
///
/// The machine keeps one group for as long as that exists. A restored scheduler then still has its coroutines in the
/// group that the machine will stop.
pub(super) struct StateGroup<W: 'static> {
    tenants: Rc<Tenants>,
    /// Out of line, since a calm update reads none of it.
    link: Box<Link<W>>,
}

struct Link<W: 'static> {
    scheduler: Handle<W>,
    machine: Rc<str>,
    lease: Lease,
    /// The group that its own is made in.
    parent: Option<Claim<Group>>,
}

impl<W> StateGroup<W> {
    pub(super) fn new(scheduler: Handle<W>, machine: &str, parent: Option<Group>) -> Self {
        let mut new = Self::without_group(scheduler, machine, parent);
        new.open();
        new
    }

    pub(super) fn without_group(scheduler: Handle<W>, machine: &str, parent: Option<Group>) -> Self {
        let tenants = scheduler.upgrade().map(|scheduler| scheduler.tenants().clone()).unwrap_or_default();
        let parent = parent.map(|parent| scheduler.claim(parent));
        Self { tenants, link: Box::new(Link { scheduler, machine: machine.into(), lease: Lease::NONE, parent }) }
    }

    /// Makes `group` its own, if that exists, and leaves its former one as it is.
    pub(super) fn take_over(&mut self, scheduler: &Scheduler<W>, group: Group) -> bool {
        let Some(lease) = scheduler.lease(group, &self.link.machine) else { return false };
        self.tenants.release(mem::replace(&mut self.link.lease, lease));
        self.link.parent = scheduler.parent_of(group).map(|parent| scheduler.claim(parent));
        true
    }

    pub(super) fn scheduler(&self) -> Option<Scheduler<W>> {
        self.link.scheduler.upgrade()
    }

    /// [`Group::NONE`] if it is stale.
    pub(super) fn group(&self) -> Group {
        self.scheduler().and_then(|scheduler| scheduler.leased(self.link.lease)).unwrap_or(Group::NONE)
    }

    /// The same, for the group that its own is made in.
    pub(super) fn parent(&self, scheduler: &Scheduler<W>) -> Option<Group> {
        self.link.parent.map(|parent| scheduler.resolve(parent).unwrap_or(Group::NONE))
    }

    /// Where to start a coroutine. If its group is stale, it makes another.
    fn open(&mut self) -> Option<(Scheduler<W>, Group)> {
        let scheduler = self.scheduler()?;
        self.confirm();
        let group = scheduler.leased(self.link.lease).unwrap_or_else(|| {
            let group = self.parent(&scheduler).map_or_else(|| scheduler.new_group(), |at| scheduler.new_group_in(at));
            self.take_over(&scheduler, group);
            group
        });
        Some((scheduler, group))
    }

    /// Notes that the machine is in use, and so is no leftover from before a load.
    pub(super) fn confirm(&self) {
        self.tenants.confirm(self.link.lease);
    }

    /// A quick test, made twice in every update.
    #[inline(always)]
    pub(super) fn may_have_transition(&self) -> bool {
        self.tenants.has_news() && self.has_news()
    }

    #[cold]
    #[inline(never)]
    fn has_news(&self) -> bool {
        self.scheduler().is_some_and(|scheduler| scheduler.may_have_result(self.link.lease))
    }

    /// What a coroutine has returned since the last call.
    pub(super) fn take_transition(&self) -> Option<Transition> {
        self.scheduler()?.take_result(self.link.lease)
    }

    /// Stops the coroutines and runs their cleanups, and leaves the group as new for the next state.
    pub(super) fn stop_members(&self, world: &mut W) {
        let lease = self.link.lease;
        let Some(scheduler) = self.scheduler().filter(|scheduler| !scheduler.is_at_rest(lease)) else { return };
        let group = scheduler.surely_leased(lease).unwrap_or(Group::NONE);
        scheduler.stop_group(group);
        for _ in 0..MAX_CLEANUP_ROUNDS {
            scheduler.run_cleanups(world);
            if !scheduler.stop_group(group) {
                break;
            }
        }
        if !group.is_none() {
            scheduler.continue_group(group);
            scheduler.take_result(lease);
        }
    }
}

impl<W> Drop for StateGroup<W> {
    fn drop(&mut self) {
        let Link { scheduler, lease, .. } = &*self.link;
        let group = scheduler.upgrade().and_then(|scheduler| scheduler.surely_leased(*lease));
        self.tenants.release(*lease);
        group.map(|group| scheduler.remove_group(group));
    }
}

/// A state that is only a coroutine, which `F` makes afresh on each entry.
#[derive(Clone)]
pub(super) struct CoroutineState<F>(pub(super) F);

impl<W: 'static, O, C, F> State<W, O> for CoroutineState<F>
where
    C: Script<W>,
    F: FnMut(&mut Context<'_, W, O>) -> C + 'static,
{
    fn enter(&mut self, cx: &mut Context<'_, W, O>) {
        let call = (self.0)(cx);
        cx.run(call);
    }
}

impl<W, O> Fsm<W, O> {
    /// The scheduler group that its states' coroutines run in, if it has a scheduler. That is [`Group::NONE`] while it
    /// [is stale](Self::is_stale).
    pub fn group(&self) -> Option<Group> {
        self.core.coroutines.as_ref().map(StateGroup::group)
    }

    /// Whether it has lost its group: to a removal, to another machine, or to a restore or a load that did not hold it.
    ///
    /// It then has no coroutines and stops none. It makes a new group when a state next runs one.
    pub fn is_stale(&self) -> bool {
        self.group().is_some_and(Group::is_none)
    }

    /// Takes `group` for its own, after the scheduler alone has loaded a save in which that was this machine's
    /// [`group`](Self::group). Its former group is left alone, and any other machine that had `group` is stale.
    ///
    /// Tells whether the machine's scheduler has such a group. If not, nothing changes.
    pub fn adopt_group(&mut self, group: Group) -> bool {
        let adopt = |own: &mut StateGroup<W>| own.scheduler().is_some_and(|scheduler| own.take_over(&scheduler, group));
        self.core.coroutines.as_mut().is_some_and(adopt)
    }
}

impl<W, O> Context<'_, W, O> {
    /// Starts a coroutine that ends, at the latest, when the current state leaves. It runs to its first yield now.
    ///
    /// If it returns a [`Goto`](super::Goto), that picks the next state.
    ///
    /// It is an error, and gives `None`, if the machine has no [scheduler](super::FsmBuilder::scheduler), if the
    /// group that it is [inside](super::FsmBuilder::inside) has been removed, or from `init` or `destroy`.
    pub fn run(&mut self, call: impl Script<W>) -> Option<CoroutineId> {
        let (scheduler, group) = self.open_group()?;
        Some(scheduler.execute_once_in(group, call, self.world))
    }

    /// The group that [`run`](Self::run) starts coroutines into. Fails as that does.
    ///
    /// When the state leaves, the group's members are stopped and any pause of the group is lifted. Its holds and its
    /// time scale stay.
    pub fn group(&mut self) -> Option<Group> {
        self.open_group().map(|(_, group)| group)
    }

    /// The machine's scheduler, if it has one: to emit an event, take a snapshot, or start what outlives the state.
    ///
    /// It does not borrow the context, so it can be used with [`world`](Self::world).
    pub fn scheduler(&self) -> Option<impl Deref<Target = Scheduler<W>> + use<W, O>> {
        self.core.coroutines.as_ref()?.scheduler().map(SchedulerRef)
    }

    fn open_group(&mut self) -> Option<(Scheduler<W>, Group)> {
        let core = &mut *self.core;
        let Some(state) = core.current() else {
            core.errors.push(core.not_running());
            return None;
        };
        let opened = core.coroutines.as_mut().and_then(StateGroup::open);
        let machine = || core.info.name.clone();
        core.errors.push(match opened {
            Some((_, group)) if group.is_none() => Error::ParentGroupRemoved { machine: machine(), state },
            Some(opened) => return Some(opened),
            None => Error::NoScheduler { machine: machine(), state },
        });
        None
    }
}

/// Gives a hook a reference to the scheduler, and never the `Scheduler` by value.
struct SchedulerRef<W: 'static>(Scheduler<W>);

impl<W> Deref for SchedulerRef<W> {
    type Target = Scheduler<W>;

    fn deref(&self) -> &Scheduler<W> {
        &self.0
    }
}
