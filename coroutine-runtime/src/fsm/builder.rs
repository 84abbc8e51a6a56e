//! Describing a machine before it exists.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::fmt;

use super::context::{FsmCore, FsmInfo, Lifecycle};
use super::coroutines::{CoroutineState, StateGroup};
use super::error::Errors;
use super::manager::WeakManager;
use super::states::States;
use super::{Blackboard, Context, Error, Fsm, State, StateId};
use crate::scheduler::{Group, Handle, Scheduler, Script};

/// The name, owner and states of a machine to be. Made by [`Fsm::builder`].
///
/// [`build`](Self::build) it, or hand it to [`FsmManager::create`](super::FsmManager::create) or
/// [`Procedures::init`](super::Procedures::init).
#[must_use = "a builder does nothing until it is built"]
pub struct FsmBuilder<W: 'static, O = ()> {
    pub(super) name: String,
    pub(super) manager: WeakManager<W>,
    /// As in [`FsmInfo`].
    pub(super) kind: Option<Box<dyn Any>>,
    pub(super) old_names: Vec<(&'static str, TypeId)>,
    owner: O,
    ids: Vec<StateId>,
    states: Vec<Box<dyn State<W, O>>>,
    scheduler: Option<Handle<W>>,
    parent: Option<Group>,
    /// The first state that cannot do without a scheduler.
    first_coroutine: Option<StateId>,
}

impl<W: 'static, O: 'static> FsmBuilder<W, O> {
    pub(super) fn new(name: String, owner: O) -> Self {
        Self {
            name,
            manager: WeakManager::none(),
            kind: None,
            old_names: Vec::new(),
            owner,
            ids: Vec::new(),
            states: Vec::new(),
            scheduler: None,
            parent: None,
            first_coroutine: None,
        }
    }

    /// Adds a state. The first one added is where [`Fsm::start`] begins.
    pub fn state<S: State<W, O>>(self, state: S) -> Self {
        self.state_as(StateId::of::<S>(), Box::new(state))
    }

    /// Adds a state that is a coroutine. The type of `name` is what [`Context::change_to`] knows it by.
    ///
    /// Entering it starts what `call` returns. Leaving it stops that and runs its cleanups. If the coroutine returns
    /// a [`Goto`](super::Goto), which has an example, that picks the next state.
    pub fn coroutine<S: 'static, C: Script<W>>(
        self,
        #[expect(unused_variables, reason = "only its type matters")] name: S,
        call: impl FnMut(&mut Context<'_, W, O>) -> C + 'static,
    ) -> Self {
        self.coroutine_as(StateId::of::<S>(), Box::new(CoroutineState(call)))
    }

    pub(super) fn coroutine_as(mut self, id: StateId, state: Box<dyn State<W, O>>) -> Self {
        self.first_coroutine.get_or_insert(id);
        self.state_as(id, state)
    }

    /// Sets the scheduler that runs the states' coroutines. The machine does not tick it, or keep it alive.
    pub fn scheduler(self, scheduler: &Scheduler<W>) -> Self {
        self.scheduler_handle(scheduler.handle())
    }

    /// Like [`scheduler`](Self::scheduler), from a handle such as the one that `CoroutineMgr` gives.
    pub fn scheduler_handle(mut self, scheduler: Handle<W>) -> Self {
        self.scheduler = Some(scheduler);
        self
    }

    /// Makes the machine's [group](Fsm::group) inside `parent`, so that the pauses, holds and time scale of that reach
    /// the states' coroutines. The hooks run as before, on the times that `update` is given.
    pub fn inside(mut self, parent: Group) -> Self {
        self.parent = Some(parent);
        self
    }

    fn state_as(mut self, id: StateId, state: Box<dyn State<W, O>>) -> Self {
        self.ids.push(id);
        self.states.push(state);
        self
    }

    /// Makes the machine, and calls `init` on each state in order. It has yet to be started.
    ///
    /// With no states, two of one type, or a coroutine state and no scheduler, it fails before any hook runs. If an
    /// `init` asks for what cannot be done, it fails after calling `destroy` on each state.
    pub fn build(self, world: &mut W) -> Result<Fsm<W, O>, Error> {
        let mut machine = self.assemble()?;
        machine.init(world)?;
        Ok(machine)
    }

    /// Checks the description and makes the machine, without running a hook.
    pub(super) fn assemble(mut self) -> Result<Fsm<W, O>, Error> {
        let (scheduler, parent, first_coroutine) = (self.scheduler.take(), self.parent, self.first_coroutine);
        let mut machine = self.assemble_alone()?;
        if let (Some(state), None) = (first_coroutine, &scheduler) {
            return Err(Error::NoScheduler { machine: machine.name().into(), state });
        }
        machine.core.coroutines = scheduler.map(|scheduler| StateGroup::new(scheduler, machine.name(), parent));
        Ok(machine)
    }

    /// The same, and leaves it with no scheduler.
    pub(super) fn assemble_alone(self) -> Result<Fsm<W, O>, Error> {
        let Self { name, manager, kind, old_names, owner, ids, states, .. } = self;
        if ids.is_empty() {
            return Err(Error::NoStates { machine: name });
        }
        if let Some(repeat) = (1..ids.len()).find(|&index| ids[..index].contains(&ids[index])) {
            return Err(Error::DuplicateState { machine: name, state: ids[repeat] });
        }
        let core = FsmCore {
            lifecycle: Lifecycle::NotStarted,
            seconds_in_state: 0.0,
            errors: Errors::default(),
            coroutines: None,
            ids: ids.into(),
            info: Box::new(FsmInfo { name, manager, kind, old_names }),
        };
        Ok(Fsm { states: States::new(states), owner, blackboard: Box::new(Blackboard::new()), core })
    }
}

impl<W, O> fmt::Debug for FsmBuilder<W, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FsmBuilder").field("name", &self.name).field("states", &self.ids).finish_non_exhaustive()
    }
}
