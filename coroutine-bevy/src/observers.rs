//! Observers that outlast a game which despawns every entity, as some do between levels.

use std::sync::Arc;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

/// Makes the observer on its entity again.
///
/// It is a disabling component, so queries pass the observer over. `World::despawn_all` would otherwise despawn it and
/// then trigger it, which Bevy does not survive.
#[derive(Component, Clone)]
#[component(clone_behavior = Ignore, on_remove = respawn)]
pub(crate) struct Lasting(Arc<dyn Fn() -> Observer + Send + Sync>);

/// Spawns the observer that `make` returns, now and whenever that is despawned.
pub(crate) fn spawn_lasting(world: &mut World, make: impl Fn() -> Observer + Send + Sync + 'static) {
    world.spawn((make(), Lasting(Arc::new(make))));
}

fn respawn(mut world: DeferredWorld, context: HookContext) {
    let Some(lasting) = world.get::<Lasting>(context.entity).cloned() else { return };
    // With `retain::<Observer>()` the old one would go on, and each event would be heard twice.
    world.commands().entity(context.entity).try_remove::<Observer>();
    world.commands().spawn(((lasting.0)(), lasting));
}
