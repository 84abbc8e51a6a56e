//! The entity that holds the scripts of a state.

use std::any::type_name;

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
    /// Stop, hold, scale or send to the state's scripts through it. A load needs it to exist, if the save has such
    /// scripts.
    ///
    /// # Panics
    ///
    /// If the app has no state of this type.
    fn state_entity<S: States>(&mut self, state: S) -> Entity;
}

/// The entity of each state, under the name that a save knows the state by. Some may have been despawned.
#[derive(Resource, Default)]
struct StateEntities(Vec<(Entity, String)>);

/// Those that exist.
pub(crate) fn state_entities(world: &World) -> impl Iterator<Item = &(Entity, String)> {
    let known = world.get_resource::<StateEntities>().into_iter().flat_map(|known| &known.0);
    known.filter(|(entity, _)| world.get_entity(*entity).is_ok())
}

impl StateEntity for World {
    #[track_caller]
    fn state_entity<S: States>(&mut self, state: S) -> Entity {
        assert_initialized::<S>(self);
        let is_its_own = |entity| self.get::<DespawnOnExit<S>>(entity).is_some_and(|exit| exit.0 == state);
        if let Some(&(entity, _)) = state_entities(self).find(|&&(entity, _)| is_its_own(entity)) {
            return entity;
        }
        // Without its path, so that the type can move to another module.
        let type_name = type_name::<S>().split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or("");
        let name = format!("{type_name}::{state:?}");
        let entity = self.spawn(DespawnOnExit(state)).id();
        let known = state_entities(self).cloned().chain([(entity, name)]).collect();
        self.insert_resource(StateEntities(known));
        entity
    }
}
