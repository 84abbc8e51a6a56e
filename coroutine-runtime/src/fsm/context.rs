//! What a hook can see and ask for.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::fmt;

use super::coroutines::StateGroup;
use super::elapsed::Elapsed;
use super::error::Errors;
use super::manager::WeakManager;
use super::states::Places;
use super::{Blackboard, Error, FsmManager, State, StateId};
use crate::protocol::without_paths;
use crate::scheduler::Transition;

/// Lent to every hook of a [`State`](super::State).
///
/// A request that cannot be met changes nothing, and becomes the error of the call that ran the hook.
pub struct Context<'a, W: 'static, O = ()> {
    /// The game's state, as passed to the call that runs this hook.
    pub world: &'a mut W,
    /// The machine's owner.
    pub owner: &'a mut O,
    /// The values that the machine's states share.
    pub blackboard: &'a mut Blackboard,
    pub(super) core: &'a mut FsmCore<W>,
    pub(super) others: &'a mut Places<W, O>,
    pub(super) delta: &'a Elapsed,
    pub(super) request: StateRequest,
}

/// What is to happen when a hook returns.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StateRequest {
    Stay,
    Change(u32),
    Destroy,
}

impl StateRequest {
    /// This request or, if it asks for nothing, the other.
    #[inline]
    pub(super) fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Stay { other() } else { self }
    }
}

/// Where a machine is in its life.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lifecycle {
    NotStarted,
    In(usize),
    Destroyed,
}

impl Lifecycle {
    /// That of the current state.
    #[inline]
    pub(super) fn index(self) -> Option<usize> {
        if let Self::In(index) = self { Some(index) } else { None }
    }
}

/// The part of a machine that a hook can reach while its own state is borrowed.
pub(super) struct FsmCore<W: 'static> {
    pub(super) lifecycle: Lifecycle,
    /// An `f32` sum would stop growing after a few days in one state.
    pub(super) seconds_in_state: f64,
    pub(super) errors: Errors,
    pub(super) coroutines: Option<StateGroup<W>>,
    pub(super) ids: Box<[StateId]>,
    pub(super) info: Box<FsmInfo<W>>,
}

/// What no update reads. It is out of line, so that more machines fit in the cache.
pub(super) struct FsmInfo<W> {
    pub(super) name: String,
    pub(super) manager: WeakManager<W>,
    /// What its blueprint knows, if it has one. The type is `data`'s, which not every target has.
    pub(super) kind: Option<Box<dyn Any>>,
    /// What a `Goto` from an older save may call a state.
    pub(super) old_names: Vec<(&'static str, TypeId)>,
}

impl<W> FsmCore<W> {
    #[inline]
    pub(super) fn index_of(&self, state: StateId) -> Option<usize> {
        self.ids.iter().position(|&id| id == state)
    }

    #[inline]
    pub(super) fn current(&self) -> Option<StateId> {
        self.lifecycle.index().map(|index| self.ids[index])
    }

    /// What the result of one of the state's coroutines asks for, if one has come since the last call.
    #[inline(always)]
    pub(super) fn take_goto(&mut self) -> StateRequest {
        if self.may_have_goto() { self.take_pending_goto() } else { StateRequest::Stay }
    }

    #[inline(always)]
    pub(super) fn may_have_goto(&self) -> bool {
        self.coroutines.as_ref().is_some_and(StateGroup::may_have_transition)
    }

    #[cold]
    fn take_pending_goto(&mut self) -> StateRequest {
        let state = match self.coroutines.as_ref().and_then(StateGroup::take_transition) {
            None => return StateRequest::Stay,
            Some(Transition::Destroy) => return StateRequest::Destroy,
            Some(Transition::Change(type_id, path)) => Some(StateId { type_id: type_id(), path }),
            Some(Transition::ChangeByName(name)) => self.state_called(name),
        };
        state.and_then(|state| self.request_change(state)).unwrap_or(StateRequest::Stay)
    }

    /// The state that a save calls `name`. If there is not exactly one, that is recorded as an error.
    fn state_called(&mut self, name: &'static str) -> Option<StateId> {
        let was_called = |state: &StateId| self.info.old_names.contains(&(name, state.type_id));
        let mut found = self.ids.iter().filter(|state| without_paths((state.path)()) == name || was_called(state));
        let only = found.next().copied().filter(|_| found.next().is_none());
        only.or_else(|| {
            self.errors.push(Error::UnknownStateName { machine: self.info.name.clone(), name });
            None
        })
    }

    /// A request for `state`, unless it cannot be met, which is recorded as an error.
    #[inline]
    fn request_change(&mut self, state: StateId) -> Option<StateRequest> {
        match self.index_of(state) {
            None => self.errors.push(self.unknown(state)),
            Some(_) if self.lifecycle == Lifecycle::NotStarted => self.errors.push(self.not_running()),
            Some(index) => return Some(StateRequest::Change(index as u32)),
        }
        None
    }

    #[cold]
    pub(super) fn unknown(&self, state: StateId) -> Error {
        Error::UnknownState { machine: self.info.name.clone(), state }
    }

    /// Why there is no current state.
    #[cold]
    pub(super) fn not_running(&self) -> Error {
        let machine = self.info.name.clone();
        if self.lifecycle == Lifecycle::Destroyed {
            Error::Destroyed { machine }
        } else {
            Error::NotStarted { machine }
        }
    }
}

impl<W, O> Context<'_, W, O> {
    /// Changes to the state `S` when this hook returns. Of several requests in one hook, the last wins.
    ///
    /// From `leave`, it redirects the change under way. It is ignored once the machine is being destroyed, and is an
    /// error from `init`.
    // Out of line, or every `update` that may call it would set up a stack frame for it.
    #[inline(never)]
    pub fn change_to<S: 'static>(&mut self) {
        self.change_to_id(StateId::of::<S>());
    }

    /// [`change_to`](Self::change_to), for a state chosen at run time.
    #[inline]
    pub fn change_to_id(&mut self, state: StateId) {
        if let Some(request) = self.core.request_change(state)
            && self.request != StateRequest::Destroy
        {
            self.request = request;
        }
    }

    /// Destroys the machine when this hook returns, in place of any change of state.
    pub fn destroy_machine(&mut self) {
        self.request = StateRequest::Destroy;
    }

    /// The scaled seconds that this frame took. Zero outside `update`.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.delta.scaled
    }

    /// The real seconds that this frame took. Zero outside `update`.
    #[inline]
    pub fn real_dt(&self) -> f32 {
        self.delta.real
    }

    /// The scaled seconds since the current state was entered, this frame included.
    #[inline]
    pub fn time_in_state(&self) -> f32 {
        self.core.seconds_in_state as f32
    }

    /// The current state. There is none in `init` and `destroy`.
    pub fn current(&self) -> Option<StateId> {
        self.core.current()
    }

    /// The machine's states, in the order they were added.
    pub fn states(&self) -> &[StateId] {
        &self.core.ids
    }

    /// Whether `S` is one of the machine's states.
    pub fn has<S: 'static>(&self) -> bool {
        self.core.index_of(StateId::of::<S>()).is_some()
    }

    /// Another state of the machine. `None` if it has no `S`, or if this hook is that of `S`, which has it as `self`.
    pub fn get<S: State<W, O>>(&self) -> Option<&S> {
        let state: &dyn Any = self.others[self.core.index_of(StateId::of::<S>())?].as_deref()?;
        state.downcast_ref()
    }

    /// The same, to change: to hand a target to the state that comes next, say.
    pub fn get_mut<S: State<W, O>>(&mut self) -> Option<&mut S> {
        let state: &mut dyn Any = self.others[self.core.index_of(StateId::of::<S>())?].as_deref_mut()?;
        state.downcast_mut()
    }

    /// The machine's name.
    pub fn machine_name(&self) -> &str {
        &self.core.info.name
    }

    /// The manager that created this machine, if one did. Use it to create, reach and destroy other machines.
    pub fn manager(&self) -> Option<FsmManager<W>> {
        self.core.info.manager.upgrade()
    }
}

impl<W, O> fmt::Debug for Context<'_, W, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("machine", &self.machine_name())
            .field("current", &self.current())
            .field("time_in_state", &self.time_in_state())
            .finish_non_exhaustive()
    }
}
