//! The entity that holds the scripts of a state.

use bevy_ecs::prelude::*;
use bevy_state::state::States;
use bevy_state::state_scoped::DespawnOnExit;

use crate::target::Target;
use crate::waits::state::assert_initialized;

/// Finds the entity that [`start_coroutine_until_exit`](crate::CoroutineCommands::start_coroutine_until_exit) ties
/// scripts to.
pub trait StateEntity: Target {
    /// The entity of `state`, which has `DespawnOnExit`. It is spawned if there is none.
    ///
    /// Stop, hold, scale or send to the state's scripts through it. To load those, put it in the entity map.
    ///
    /// # Panics
    ///
    /// If the app has no state of this type.
    fn state_entity<S: States>(&mut self, state: S) -> Entity;
}

/// The entity of each state, some of which have been despawned.
#[derive(Resource)]
struct StateEntities<S: States>(Vec<(S, Entity)>);

impl StateEntity for World {
    #[track_caller]
    fn state_entity<S: States>(&mut self, state: S) -> Entity {
        assert_initialized::<S>(self);
        let is_live = |world: &World, entity| world.get::<DespawnOnExit<S>>(entity).is_some();
        let known = self.get_resource::<StateEntities<S>>().map_or(&[][..], |known| &known.0);
        let mut live = Vec::from_iter(known.iter().filter(|&&(_, entity)| is_live(self, entity)).cloned());
        if let Some(&(_, entity)) = live.iter().find(|(known, _)| *known == state) {
            return entity;
        }
        let entity = self.spawn(DespawnOnExit(state.clone())).id();
        live.push((state, entity));
        self.insert_resource(StateEntities(live));
        entity
    }
}
