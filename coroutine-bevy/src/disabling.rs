//! Pauses the scripts of an entity while it is disabled.

use std::cell::RefCell;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use coroutine_runtime::Group;

use crate::observers::{Lasting, spawn_lasting};
use crate::runner::Runner;
use crate::schedulers::Schedulers;
use crate::ties::Tied;

/// The disabling components that have observers.
#[derive(Default)]
pub(crate) struct WatchedComponents(RefCell<Vec<ComponentId>>);

/// `Disabled`, and those that the game has registered.
fn disabling_components(world: &World) -> impl Iterator<Item = ComponentId> {
    let all = world.get_resource::<DefaultQueryFilters>().into_iter().flat_map(DefaultQueryFilters::disabling_ids);
    let ours = world.component_id::<Lasting>();
    all.filter(move |&id| Some(id) != ours)
}

pub(crate) fn is_disabled(entity: Entity, world: &World) -> bool {
    world.get_entity(entity).is_ok_and(|entity| disabling_components(world).any(|id| entity.contains_id(id)))
}

/// Not done when the plugin is built, since later plugins may register more of them.
pub(crate) fn watch_disabling_components(world: &mut World) {
    let Some(schedulers) = Schedulers::find(world) else { return };
    let watched = &schedulers.watched.0;
    let unwatched: Vec<_> = disabling_components(world).filter(|id| !watched.borrow().contains(id)).collect();
    watched.borrow_mut().extend(&unwatched);
    for id in unwatched {
        let added = |event: On<Add<()>>, world: DeferredWorld| review_pause(event.entity, world);
        let removed = |event: On<Remove<()>>, world: DeferredWorld| review_pause(event.entity, world);
        spawn_lasting(world, move || Observer::new(added).with_component(id));
        spawn_lasting(world, move || Observer::new(removed).with_component(id));
    }
}

fn review_pause(entity: Entity, mut world: DeferredWorld) {
    if world.get::<Tied>(entity).is_none() {
        return;
    }
    // An observer of `Remove` still sees the component, so this looks once the change is done.
    world.commands().queue(move |world: &mut World| {
        Schedulers::for_each(world, |runner, world| {
            runner.groups_of(entity).into_iter().for_each(|group| runner.follow_disabling(entity, group, world));
        });
    });
}

impl Runner {
    /// Pauses or continues the group of `entity`, as that is disabled or not.
    pub(crate) fn follow_disabling(&self, entity: Entity, group: Group, world: &World) {
        if is_disabled(entity, world) {
            self.scheduler.pause_group(group);
        } else {
            self.scheduler.continue_group(group);
        }
    }
}
