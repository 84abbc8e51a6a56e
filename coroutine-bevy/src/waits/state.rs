//! Waiting for a state, or for a change of state.

use std::any::type_name;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bevy_ecs::prelude::*;
use bevy_state::state::{State, StateTransitionEvent, States};
use coroutine_runtime::Scheduler;
use coroutine_runtime::engine::{NextOn, Topic, next_on};

use super::{Bridge, assert_bridged, connect_reader, marker_topic};
use crate::schedulers::Schedulers;

/// Sleeps until an update pass in which the app is in `state`. It ends at once if that is so now.
///
/// It saves if `S` has serde's traits.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_state::prelude::*;
/// use coroutine_bevy::wait_until_state;
/// use coroutine_runtime as co;
///
/// #[derive(States, Clone, Debug, PartialEq, Eq, Hash)]
/// enum Screen {
///     Loading,
///     Playing,
/// }
///
/// #[co::coroutine]
/// fn next_level(#[world] world: &mut World) {
///     world.resource_mut::<NextState<Screen>>().set(Screen::Loading);
///     yield_!(wait_until_state(Screen::Loading));
///     yield_!(wait_until_state(Screen::Playing));
/// }
/// ```
///
/// The script fails if the app has no state of this type.
pub fn wait_until_state<S: States>(state: S) -> NextOn<StateTopic<S>> {
    next_on(StateTopic(state))
}

/// Sleeps until the next transition of `S` that runs `OnExit` or `OnEnter`, and evaluates to it.
///
/// It hears that as [`next_message`](crate::next_message) does, and saves if `S` has serde's traits. The script fails
/// if the app has no state of this type.
pub fn next_state_change<S: States>() -> NextOn<StateChangeTopic<S>> {
    next_on(StateChangeTopic::THIS)
}

/// What [`next_state_change`] evaluates to. Unlike Bevy's `StateTransitionEvent`, it can be saved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct StateChange<S> {
    /// The state before. A sub-state or a computed state may have had none.
    pub exited: Option<S>,
    /// The state after, if there is one.
    pub entered: Option<S>,
}

/// What [`wait_until_state`] waits on.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct StateTopic<S>(S);

marker_topic! {
    /// What [`next_state_change`] waits on.
    StateChangeTopic
}

impl<S: States> Topic for StateTopic<S> {
    type World = World;
    type Event = ();

    fn key(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(&self.0)
    }

    /// It is not told of transitions, since a script that is paused would miss one and then sleep through the state.
    fn connect(world: &mut World) {
        let publish = |world: &World, scheduler: &Scheduler<World>| {
            world.get_resource::<State<S>>().inspect(|state| scheduler.publish(&Self(state.get().clone()), &()));
        };
        Schedulers::find(world).map(|schedulers| schedulers.bridges.add::<Self>(Bridge::Poll(publish)));
    }

    fn at_once(&self, world: &World) -> Option<()> {
        assert_bridged(world);
        assert_initialized::<S>(world);
        (*world.get_resource::<State<S>>()?.get() == self.0).then_some(())
    }
}

impl<S: States> Topic for StateChangeTopic<S> {
    type World = World;
    type Event = StateChange<S>;

    fn key(&self) -> u64 {
        0
    }

    fn connect(world: &mut World) {
        connect_reader::<Self, StateTransitionEvent<S>>(world, |transition, scheduler| {
            let StateTransitionEvent { exited, entered, allow_same_state_transitions } = transition.clone();
            if exited != entered || allow_same_state_transitions && entered.is_some() {
                scheduler.publish(&Self::THIS, &StateChange { exited, entered });
            }
        });
    }

    fn at_once(&self, world: &World) -> Option<StateChange<S>> {
        assert_bridged(world);
        assert_initialized::<S>(world);
        None
    }
}

/// It looks for the messages, since a sub-state or a computed state has no `State` at times.
#[track_caller]
pub(crate) fn assert_initialized<S: States>(world: &World) {
    assert!(
        world.contains_resource::<Messages<StateTransitionEvent<S>>>(),
        "the app has no state `{}`: call `init_state`, `add_sub_state` or `add_computed_state` for it",
        type_name::<S>()
    );
}
