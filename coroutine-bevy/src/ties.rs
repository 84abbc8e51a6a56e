//! Ties scripts to an entity: they are one group, which goes when the entity does and pauses while it is disabled.

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use coroutine_runtime::{CoroutineId, Group, Scheduler, Script};

use crate::Coroutines;

/// On an entity that has had a script. A clone of the entity must not share the group.
#[derive(Component)]
#[component(storage = "SparseSet", clone_behavior = Ignore, on_remove = remove_group)]
struct Owner(Group);

/// The disabling components that have observers.
#[derive(Resource, Default)]
pub(crate) struct WatchedComponents(Vec<ComponentId>);

/// Starts `call` as a script of `entity`, unless that is gone.
pub(crate) fn start(
    entity: Entity,
    call: impl Script<World>,
    scheduler: &Scheduler<World>,
    world: &mut World,
) -> Option<CoroutineId> {
    watch_disabling_components(world);
    let group = world.get_entity_mut(entity).ok()?.entry().or_insert_with(|| Owner(scheduler.new_group())).get().0;
    Some(if is_disabled(entity, world) {
        scheduler.pause_group(group);
        scheduler.spawn_in(group, call)
    } else {
        scheduler.execute_once_in(group, call, world)
    })
}

pub(crate) fn group_of(entity: Entity, world: &World) -> Option<Group> {
    world.get::<Owner>(entity).map(|owner| owner.0)
}

fn remove_group(mut world: DeferredWorld, context: HookContext) {
    if let (Some(group), Some(coroutines)) = (group_of(context.entity, &world), world.get_non_send::<Coroutines>()) {
        coroutines.remove_group(group);
        // A hook cannot lend the whole world, which `finally` cleanups need.
        world.commands().queue(|world: &mut World| Coroutines::scope(world, Scheduler::run_cleanups));
    }
}

/// `Disabled`, and those that the game has registered.
fn disabling_components(world: &World) -> impl Iterator<Item = ComponentId> {
    world.get_resource::<DefaultQueryFilters>().into_iter().flat_map(DefaultQueryFilters::disabling_ids)
}

fn is_disabled(entity: Entity, world: &World) -> bool {
    world.get_entity(entity).is_ok_and(|entity| disabling_components(world).any(|id| entity.contains_id(id)))
}

/// Not done when the plugin is built, since later plugins may register more of them.
fn watch_disabling_components(world: &mut World) {
    let watched = &world.resource::<WatchedComponents>().0;
    let unwatched: Vec<_> = disabling_components(world).filter(|id| !watched.contains(id)).collect();
    for id in unwatched {
        world.resource_mut::<WatchedComponents>().0.push(id);
        let added = |event: On<Add<()>>, world: DeferredWorld| review_pause(event.entity, world);
        let removed = |event: On<Remove<()>>, world: DeferredWorld| review_pause(event.entity, world);
        world.spawn(Observer::new(added).with_component(id));
        world.spawn(Observer::new(removed).with_component(id));
    }
}

fn review_pause(entity: Entity, mut world: DeferredWorld) {
    let Some(group) = group_of(entity, &world) else { return };
    // An observer of `Remove` still sees the component, so this looks once the change is done.
    world.commands().queue(move |world: &mut World| {
        Coroutines::scope(world, |scheduler, world| {
            if is_disabled(entity, world) {
                scheduler.pause_group(group);
            } else {
                scheduler.continue_group(group);
            }
        });
    });
}
