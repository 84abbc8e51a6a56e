//! One state machine, and the order of its hooks.

use alloc::boxed::Box;
use alloc::string::String;
use core::any::Any;
use core::{fmt, mem};

use super::context::{FsmCore, Lifecycle, StateRequest};
use super::coroutines::StateGroup;
use super::elapsed::Elapsed;
use super::error::Errors;
use super::states::States;
use super::{Blackboard, Context, Error, FsmBuilder, State, StateId};
use crate::generated::rarely;
use crate::time::Seconds;

/// The most changes of state that one call makes before it fails with [`Error::EndlessChanges`].
pub const MAX_CHANGES: usize = 100;

/// A state machine that runs in the world `W`, on behalf of an owner `O`.
///
/// The world is lent to each call that runs a hook. The owner is kept in the machine: it is the actor itself, or its
/// id in the world. Dropping a machine stops its coroutines but runs no hook, for want of a world:
/// [`destroy`](Self::destroy) does.
///
/// The [module docs](super) have an example.
pub struct Fsm<W: 'static, O = ()> {
    pub(super) states: States<W, O>,
    pub(super) owner: O,
    pub(super) blackboard: Box<Blackboard>,
    pub(super) core: FsmCore<W>,
}

impl<W: 'static, O: 'static> Fsm<W, O> {
    /// Begins to describe a machine. Pass `()` if it needs no owner.
    pub fn builder(name: impl Into<String>, owner: O) -> FsmBuilder<W, O> {
        FsmBuilder::new(name.into(), owner)
    }

    /// Enters the first state. Fails if the machine has been started before.
    pub fn start(&mut self, world: &mut W) -> Result<(), Error> {
        self.start_at_id(self.core.ids[0], world)
    }

    /// Enters the state `S`. Fails if there is none, or the machine has been started before.
    pub fn start_at<S: 'static>(&mut self, world: &mut W) -> Result<(), Error> {
        self.start_at_id(StateId::of::<S>(), world)
    }

    /// [`start_at`](Self::start_at), for a state chosen at run time, such as one of [`states`](Self::states).
    pub fn start_at_id(&mut self, state: StateId, world: &mut W) -> Result<(), Error> {
        match self.core.lifecycle {
            Lifecycle::NotStarted => {
                let first = self.core.index_of(state).ok_or_else(|| self.core.unknown(state))?;
                let request = self.enter(first, world);
                self.apply(first, request, world)
            }
            Lifecycle::In(current) => {
                Err(Error::AlreadyRunning { machine: self.core.info.name.clone(), state: self.core.ids[current] })
            }
            Lifecycle::Destroyed => Err(self.core.not_running()),
        }
    }

    /// Runs the current state's `update`, then any change it asked for. Does nothing unless the machine is running.
    ///
    /// The times are seconds or `Duration`s. Fails if a hook asked for what cannot be done. The machine is
    /// still usable.
    ///
    /// # Panics
    ///
    /// If either time is NaN or infinite. A negative one counts as zero.
    #[inline]
    #[track_caller]
    pub fn update(&mut self, elapsed: impl Seconds, real_elapsed: impl Seconds, world: &mut W) -> Result<(), Error> {
        let mut errors = Errors::default();
        self.advance(&Elapsed::new(elapsed, real_elapsed), world, &mut errors);
        errors.report()
    }

    /// Changes state at once, from outside a hook. Fails if there is no state `S`, or the machine is not running.
    pub fn change_to<S: 'static>(&mut self, world: &mut W) -> Result<(), Error> {
        self.change_to_id(StateId::of::<S>(), world)
    }

    /// [`change_to`](Self::change_to), for a state chosen at run time.
    pub fn change_to_id(&mut self, state: StateId, world: &mut W) -> Result<(), Error> {
        let Lifecycle::In(current) = self.core.lifecycle else { return Err(self.core.not_running()) };
        let target = self.core.index_of(state).ok_or_else(|| self.core.unknown(state))?;
        self.core.coroutines.iter().for_each(StateGroup::confirm);
        self.apply(current, StateRequest::Change(target as u32), world)
    }

    /// Calls `leave` on the current state, then `destroy` on every state. A second call does nothing.
    ///
    /// The owner, the blackboard and the states can still be read. An error is a hook's, and the machine is
    /// destroyed all the same.
    pub fn destroy(&mut self, world: &mut W) -> Result<(), Error> {
        match self.core.lifecycle {
            Lifecycle::In(current) => return self.apply(current, StateRequest::Destroy, world),
            Lifecycle::NotStarted => self.destroy_states(world),
            Lifecycle::Destroyed => {}
        }
        self.core.errors.report()
    }

    /// The name it was built with.
    pub fn name(&self) -> &str {
        &self.core.info.name
    }

    /// The owner.
    pub fn owner(&self) -> &O {
        &self.owner
    }

    /// The owner, to change.
    pub fn owner_mut(&mut self) -> &mut O {
        &mut self.owner
    }

    /// The values that the states share.
    pub fn blackboard(&self) -> &Blackboard {
        &self.blackboard
    }

    /// The values that the states share, to change.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.blackboard
    }

    /// How many states it has.
    pub fn state_count(&self) -> usize {
        self.core.ids.len()
    }

    /// Its states, in the order they were added.
    pub fn states(&self) -> &[StateId] {
        &self.core.ids
    }

    /// Whether `S` is one of its states.
    pub fn has<S: 'static>(&self) -> bool {
        self.core.ids.contains(&StateId::of::<S>())
    }

    /// The state `S`, if it has one.
    pub fn get<S: State<W, O>>(&self) -> Option<&S> {
        let state: &dyn Any = self.states.get(self.core.index_of(StateId::of::<S>())?);
        state.downcast_ref()
    }

    /// The state `S`, to change, if it has one.
    pub fn get_mut<S: State<W, O>>(&mut self) -> Option<&mut S> {
        let state: &mut dyn Any = self.states.get_mut(self.core.index_of(StateId::of::<S>())?);
        state.downcast_mut()
    }

    /// Whether it has been started, and not destroyed.
    pub fn is_running(&self) -> bool {
        matches!(self.core.lifecycle, Lifecycle::In(_))
    }

    /// Whether it has been destroyed, from outside or by one of its states.
    pub fn is_destroyed(&self) -> bool {
        self.core.lifecycle == Lifecycle::Destroyed
    }

    /// The current state, if it is running.
    pub fn current(&self) -> Option<StateId> {
        self.core.current()
    }

    /// Whether `S` is the current state.
    pub fn is_in<S: 'static>(&self) -> bool {
        self.current() == Some(StateId::of::<S>())
    }

    /// The scaled seconds since the current state was entered, or zero if there is none.
    pub fn time_in_state(&self) -> f32 {
        self.core.seconds_in_state as f32
    }
}

// The only code that runs hooks.
impl<W: 'static, O: 'static> Fsm<W, O> {
    pub(super) fn init(&mut self, world: &mut W) -> Result<(), Error> {
        let mut asked_to_destroy = false;
        for index in 0..self.state_count() {
            asked_to_destroy |= self.run_hook(index, world, |state, cx| state.init(cx)) == StateRequest::Destroy;
        }
        if asked_to_destroy {
            self.core.errors.push(Error::Destroyed { machine: self.core.info.name.clone() });
        }
        if self.core.errors.is_empty() { Ok(()) } else { self.destroy(world) }
    }

    /// Updates it, and tells whether it has yet to be destroyed.
    #[inline(always)]
    pub(super) fn advance(&mut self, delta: &Elapsed, world: &mut W, errors: &mut Errors) -> bool {
        let Self { states: States { current: Some(state), others }, owner, blackboard, core } = self else {
            return !self.is_destroyed();
        };
        // Read first, so that a mispredicted call does not have to wait for it.
        let state = &mut **state;
        core.seconds_in_state += f64::from(delta.scaled);
        if let request @ (StateRequest::Change(_) | StateRequest::Destroy) = core.take_goto() {
            return self.finish_update(request, world, errors);
        }
        let mut cx = Context { world, owner, blackboard, core, others, delta, request: StateRequest::Stay };
        state.update(&mut cx);
        if let request @ (StateRequest::Change(_) | StateRequest::Destroy) = cx.request {
            return self.finish_update(request, world, errors);
        }
        if !core.errors.is_empty() || core.may_have_goto() {
            rarely();
            return self.finish_update(StateRequest::Stay, world, errors);
        }
        true
    }

    #[cold]
    fn finish_update(&mut self, request: StateRequest, world: &mut W, errors: &mut Errors) -> bool {
        let request = request.or_else(|| self.core.take_goto());
        if let Lifecycle::In(current) = self.core.lifecycle
            && (request != StateRequest::Stay || !self.core.errors.is_empty())
        {
            errors.push_if_err(self.apply(current, request, world));
        }
        !self.is_destroyed()
    }

    /// Carries out `request`, and whatever the hooks that it runs ask for in turn.
    fn apply(&mut self, current: usize, request: StateRequest, world: &mut W) -> Result<(), Error> {
        match self.core.coroutines.as_ref().and_then(StateGroup::scheduler) {
            // A cleanup that fails must not leave the machine between two states.
            Some(scheduler) => scheduler.hold_failures(|| self.change_states(current, request, world)),
            None => self.change_states(current, request, world),
        }
    }

    fn change_states(&mut self, mut current: usize, mut request: StateRequest, world: &mut W) -> Result<(), Error> {
        let mut changes = 0;
        while let StateRequest::Change(target) = request {
            let target = target as usize;
            if changes == MAX_CHANGES {
                let FsmCore { info, ids, errors, .. } = &mut self.core;
                errors.push(Error::EndlessChanges { machine: info.name.clone(), from: ids[current], to: ids[target] });
                break;
            }
            changes += 1;
            current = match self.leave(current, false, world) {
                StateRequest::Stay => target,
                StateRequest::Change(redirected) => redirected as usize,
                StateRequest::Destroy => {
                    self.destroy_states(world);
                    break;
                }
            };
            request = self.enter(current, world);
        }
        if request == StateRequest::Destroy {
            self.leave(current, true, world);
            self.destroy_states(world);
        }
        self.core.errors.report()
    }

    fn enter(&mut self, index: usize, world: &mut W) -> StateRequest {
        self.set_lifecycle(Lifecycle::In(index));
        self.run_hook(index, world, |state, cx| state.enter(cx)).or_else(|| self.core.take_goto())
    }

    fn leave(&mut self, index: usize, shutdown: bool, world: &mut W) -> StateRequest {
        let request = self.run_hook(index, world, |state, cx| state.leave(cx, shutdown));
        if let Some(coroutines) = &self.core.coroutines {
            coroutines.stop_members(world);
        }
        request
    }

    fn destroy_states(&mut self, world: &mut W) {
        self.set_lifecycle(Lifecycle::Destroyed);
        for index in 0..self.state_count() {
            self.run_hook(index, world, |state, cx| state.destroy(cx));
        }
        self.core.coroutines = None;
    }

    pub(super) fn set_lifecycle(&mut self, lifecycle: Lifecycle) {
        self.core.seconds_in_state = 0.0;
        let old = mem::replace(&mut self.core.lifecycle, lifecycle);
        self.states.switch(old.index(), lifecycle.index());
    }

    #[inline]
    fn run_hook(
        &mut self,
        index: usize,
        world: &mut W,
        hook: impl FnOnce(&mut dyn State<W, O>, &mut Context<'_, W, O>),
    ) -> StateRequest {
        let Self { states, owner, blackboard, core } = self;
        states.lend(index, |state, others| {
            let (delta, request) = (&Elapsed::default(), StateRequest::Stay);
            let mut cx = Context { world, owner, blackboard, core, others, delta, request };
            hook(state, &mut cx);
            cx.request
        })
    }
}

impl<W, O> fmt::Debug for Fsm<W, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fsm")
            .field("name", &self.core.info.name)
            .field("states", &self.core.ids)
            .field("current", &self.core.current())
            .field("time_in_state", &self.core.seconds_in_state)
            .field("blackboard", &self.blackboard)
            .finish_non_exhaustive()
    }
}
