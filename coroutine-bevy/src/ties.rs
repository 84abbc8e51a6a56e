//! Ties scripts to an entity: they are one group, which goes when the entity does.
//!
//! The scheduler holds each tie, as the owner of that group, so a snapshot or a save has it too. The entity holds only
//! a marker. A group's id there could name a stranger after a restore.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::BTreeSet;

use bevy_ecs::error::Severity;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use coroutine_runtime::{CoroutineId, Group, Script};

use crate::CoroutineError;
use crate::disabling::{is_disabled, watch_disabling_components};
use crate::error::Report;
use crate::runner::Runner;
use crate::schedulers::Schedulers;

/// On an entity that has had a group in any scheduler. A clone of the entity has none.
#[derive(Component)]
#[component(storage = "SparseSet", clone_behavior = Ignore, on_remove = remove_groups)]
pub(crate) struct Tied;

/// An index of the scheduler's owned groups.
#[derive(Default)]
pub(crate) struct Ties {
    /// The bits of an entity, and its group. It has several only if a load has mapped several entities to it.
    index: RefCell<BTreeSet<(u64, Option<Group>)>>,
    /// The scheduler's count of restores and loads when that was built.
    replacements: Cell<u64>,
}

impl Runner {
    fn tie_index(&self) -> RefMut<'_, BTreeSet<(u64, Option<Group>)>> {
        let (mut index, replacements) = (self.ties.index.borrow_mut(), self.scheduler.replacements());
        if self.ties.replacements.replace(replacements) != replacements {
            *index = self.scheduler.owned_groups().into_iter().map(|(group, owner)| (owner, Some(group))).collect();
        }
        index
    }

    /// The groups of an entity, but for any that the game has removed by its id.
    pub(crate) fn groups_of(&self, entity: Entity) -> Vec<Group> {
        let (index, bits) = (self.tie_index(), entity.to_bits());
        let groups = index.range((bits, None)..).map_while(|&(owner, group)| group.filter(|_| owner == bits));
        groups.filter(|&group| self.scheduler.group_time_scale(group).is_some()).collect()
    }

    /// The same, after making one if it has none. There are none if the entity is gone.
    pub(crate) fn tie(&self, entity: Entity, world: &mut World) -> Vec<Group> {
        // What follows applies the world's commands only the first time, and a replay must not differ.
        world.flush();
        watch_disabling_components(world);
        if !mark(entity, world) {
            return Vec::new();
        }
        let mut groups = self.groups_of(entity);
        if groups.is_empty() {
            groups.push(self.scheduler.new_owned_group(entity.to_bits()));
            self.tie_index().insert((entity.to_bits(), Some(groups[0])));
        }
        if is_disabled(entity, world) {
            groups.iter().for_each(|&group| _ = self.scheduler.pause_group(group));
        }
        groups
    }

    /// Starts `call` as a script of `entity`, unless that is gone.
    pub(crate) fn start_on(&self, entity: Entity, call: impl Script<World>, world: &mut World) -> Option<CoroutineId> {
        let group = *self.tie(entity, world).first()?;
        Some(if is_disabled(entity, world) {
            self.scheduler.spawn_in(group, call)
        } else {
            self.scheduler.execute_once_in(group, call, world)
        })
    }

    /// Removes the groups of an entity. The cleanups of their scripts are still to run.
    fn untie(&self, entity: Entity) {
        let bits = entity.to_bits();
        let ties = (bits, None)..(bits.saturating_add(1), None);
        let groups = Vec::from_iter(self.tie_index().extract_if(ties, |_| true).filter_map(|(_, group)| group));
        groups.into_iter().for_each(|group| _ = self.scheduler.remove_group(group));
    }

    /// Makes the ties that a restore or a load has brought agree with the world.
    pub(crate) fn check_ties(&self, world: &mut World) {
        for (group, owner) in self.scheduler.owned_groups() {
            let entity = entity_of(owner);
            if mark(entity, world) {
                self.follow_disabling(entity, group, world);
                continue;
            }
            if self.scheduler.stop_group(group) {
                self.activity.report(Report::of_command("restore", Severity::Error, CoroutineError::Unmapped(entity)));
            }
            self.tie_index().remove(&(owner, Some(group)));
            self.scheduler.remove_group(group);
        }
        watch_disabling_components(world);
        self.scheduler.run_cleanups(world);
    }
}

/// The entity that the runtime knows by `bits`. Bits that are no entity's, as in an edited save, name nothing.
pub(crate) fn entity_of(bits: u64) -> Entity {
    Entity::try_from_bits(bits).unwrap_or(Entity::PLACEHOLDER)
}

/// Tells whether the entity exists.
fn mark(entity: Entity, world: &mut World) -> bool {
    let Ok(mut found) = world.get_entity_mut(entity) else { return false };
    // An insert applies the world's commands, and one of those may despawn it.
    found.contains::<Tied>() || !found.insert(Tied).is_despawned()
}

fn remove_groups(mut world: DeferredWorld, context: HookContext) {
    let Some(schedulers) = Schedulers::find(&world) else { return };
    schedulers.runners().for_each(|runner| runner.untie(context.entity));
    // A hook cannot lend the whole world, which `finally` cleanups need.
    world.commands().queue(|world: &mut World| {
        Schedulers::for_each(world, |runner, world| runner.scheduler.run_cleanups(world));
    });
}
