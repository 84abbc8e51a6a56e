//! The coroutines that a machine's current state has started.

use alloc::rc::Rc;
use core::ops::Deref;

use super::goto::Transition;
use super::{Context, Error, Fsm, State};
use crate::scheduler::{CoroutineId, Group, GroupResults, Handle, Scheduler, Script};

/// Bounds the work of leaving a state whose cleanups keep starting more coroutines in its group.
const MAX_CLEANUP_ROUNDS: usize = 64;

/// A machine's group in a scheduler. It holds the coroutines of the current state.
///
/// The machine keeps one group for its whole life. A restored or loaded scheduler then still has its coroutines in
/// the group that the machine will stop.
pub(super) struct StateGroup<W: 'static> {
    scheduler: Handle<W>,
    group: Group,
    results: Rc<GroupResults>,
}

impl<W> StateGroup<W> {
    pub(super) fn new(scheduler: Handle<W>, parent: Option<Group>) -> Self {
        let results = scheduler.upgrade().map(|scheduler| scheduler.group_results()).unwrap_or_default();
        let mut new = Self { group: Group::NONE, scheduler, results };
        new.make_group(parent);
        new
    }

    fn make_group(&mut self, parent: Option<Group>) {
        self.set_group(parent.map_or_else(|| self.scheduler.new_group(), |parent| self.scheduler.new_group_in(parent)));
    }

    /// Tells the scheduler too, which fails a `Goto` that no machine would take.
    fn set_group(&mut self, group: Group) {
        self.results.remove_taker(core::mem::replace(&mut self.group, group));
        self.results.add_taker(group);
    }

    pub(super) fn scheduler(&self) -> Option<Scheduler<W>> {
        self.scheduler.upgrade()
    }

    /// Where to start a coroutine. The group is made again if it was removed, or a restore went back before it.
    fn open(&mut self, parent: Option<Group>) -> Option<(Scheduler<W>, Group)> {
        let scheduler = self.scheduler.upgrade()?;
        if !scheduler.has_group(self.group) {
            self.make_group(parent);
        }
        Some((scheduler, self.group))
    }

    /// A quick test, made twice in every update.
    #[inline(always)]
    pub(super) fn may_have_transition(&self) -> bool {
        self.results.may_have(&self.group)
    }

    /// What a coroutine has returned since the last call.
    pub(super) fn take_transition(&self) -> Option<&'static Transition> {
        self.scheduler.upgrade()?.take_group_result(self.group)?.downcast_ref()
    }

    /// Stops the coroutines and runs their cleanups, and leaves the group as new for the next state.
    pub(super) fn stop_members(&self, world: &mut W) {
        let Some(scheduler) = self.scheduler.upgrade() else { return };
        if scheduler.is_at_rest(self.group) {
            return;
        }
        scheduler.stop_group(self.group);
        for _ in 0..MAX_CLEANUP_ROUNDS {
            scheduler.run_cleanups(world);
            if !scheduler.stop_group(self.group) {
                break;
            }
        }
        scheduler.continue_group(self.group);
        scheduler.take_group_result(self.group);
    }
}

impl<W> Drop for StateGroup<W> {
    fn drop(&mut self) {
        self.results.remove_taker(self.group);
        self.scheduler.remove_group(self.group);
    }
}

/// A state that is only a coroutine, which `F` makes afresh on each entry.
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
    /// The scheduler group that its states' coroutines run in, if it has a scheduler.
    pub fn group(&self) -> Option<Group> {
        self.core.coroutines.as_ref().map(|coroutines| coroutines.group)
    }

    /// Takes `group` for its own, after the scheduler has loaded a save in which that was this machine's
    /// [`group`](Self::group). Its former group is left alone, since the load has replaced it.
    ///
    /// Tells whether the machine's scheduler has such a group. If not, nothing changes.
    pub fn adopt_group(&mut self, group: Group) -> bool {
        let has_group = |own: &&mut StateGroup<W>| own.scheduler().is_some_and(|scheduler| scheduler.has_group(group));
        self.core.coroutines.as_mut().filter(has_group).map(|own| own.set_group(group)).is_some()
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
        let opened = core.coroutines.as_mut().and_then(|coroutines| coroutines.open(core.info.parent));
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
