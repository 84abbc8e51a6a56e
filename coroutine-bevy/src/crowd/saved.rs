//! Saving a crowd script, and mapping the entities that it keeps.

use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::query::IterQueryData;
use bevy_ecs::system::IntoResult;
use coroutine_runtime::save::ScriptList;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{CrowdScript, Item, Kind};
use crate::save::{map_save, mark_entities};

impl<D, T, L> Serialize for CrowdScript<D, T, L>
where
    D: IterQueryData + 'static,
    T: IntoResult<()> + 'static,
    L: ScriptList<Item<'static, D>, T, Kind<D>> + 'static,
{
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.task.serialize(out)
    }
}

impl<'de, D, T, L> Deserialize<'de> for CrowdScript<D, T, L>
where
    D: IterQueryData + 'static,
    T: IntoResult<()> + 'static,
    L: ScriptList<Item<'static, D>, T, Kind<D>> + 'static,
{
    fn deserialize<I: Deserializer<'de>>(input: I) -> Result<Self, I::Error> {
        Ok(Self { task: Deserialize::deserialize(input)? })
    }
}

/// It finds the entities by saving the script and loading it again, and panics if that fails.
impl<D, T, L> MapEntities for CrowdScript<D, T, L>
where
    D: IterQueryData + 'static,
    T: IntoResult<()> + 'static,
    L: ScriptList<Item<'static, D>, T, Kind<D>> + 'static,
{
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        mark_entities();
        let Some(task) = &mut self.task else { return };
        if let Err(error) = task.save().and_then(|save| task.load(&map_save(&save, mapper))) {
            panic!("the entities of a crowd script cannot be mapped: {error}");
        }
    }
}
