//! A save of a scheduler, and giving its entities the ids of another world.

use bevy_ecs::entity::{EntityHashMap, SceneEntityMapper};
use bevy_ecs::prelude::*;
use coroutine_runtime::save::{Save, mark_references};
use serde::{Deserialize, Serialize};

use crate::CoroutineError;
use crate::save_calls::{check_owners, map_bits};
#[cfg(feature = "state")]
use crate::state_scope::state_entities;

/// What [`save_coroutines`](crate::SaveCoroutines::save_coroutines) returns. Put it in your own file, beside the
/// entities.
///
/// It goes through the same formats as the runtime's [`Save`].
// The names and the order of its fields are part of the format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CoroutineSave {
    scripts: Save,
    /// The entity and the name of each state that has one. A scene would load those entities without their meaning.
    states: Vec<(Entity, String)>,
}

#[cfg(not(feature = "state"))]
fn state_entities(_: &World) -> impl Iterator<Item = &(Entity, String)> {
    std::iter::empty()
}

impl CoroutineSave {
    pub(crate) fn new(scripts: Save, world: &World) -> Self {
        Self { scripts, states: state_entities(world).cloned().collect() }
    }

    /// The scripts, with the ids of `world`.
    pub(crate) fn mapped(&self, map: &mut EntityHashMap<Entity>, world: &mut World) -> Result<Save, CoroutineError> {
        let owners = self.scripts.owners()?;
        for (old, name) in &self.states {
            // The map can name the entity of a state that has been renamed.
            let given = state_entities(world).find(|(entity, _)| map.get(old) == Some(entity));
            match given.or_else(|| state_entities(world).find(|(_, known)| known == name)) {
                Some(&(new, _)) => _ = map.insert(*old, new),
                None if owners.contains(&old.to_bits()) => return Err(CoroutineError::UnmappedState(name.clone())),
                None => {}
            }
        }
        check_owners(owners, world, |entity| map.get(&entity).copied())?;
        Ok(SceneEntityMapper::world_scope(map, world, |_, mapper| map_save(&self.scripts, mapper)))
    }
}

/// A save of scripts that belong to no state, such as one from `Coroutines::save`.
impl From<Save> for CoroutineSave {
    fn from(scripts: Save) -> Self {
        Self { scripts, states: Vec::new() }
    }
}

pub(crate) fn map_save(save: &Save, mapper: &mut impl EntityMapper) -> Save {
    save.map_references(|bits| map_bits(bits, |entity| mapper.get_mapped(entity)))
}

/// Has to come before any save that may be mapped.
pub(crate) fn mark_entities() {
    mark_references(&Entity::PLACEHOLDER);
}
