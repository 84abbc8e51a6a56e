//! Snapshots and saves of one scheduler, with its ties to entities.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
#[cfg(feature = "serde")]
use coroutine_runtime::save::{Outdated, Recovery, Registry};
use coroutine_runtime::{Scheduler, Snapshot};

#[cfg(feature = "serde")]
use crate::CoroutineSave;
use crate::schedulers::Schedulers;
use crate::target::WorldTarget;
use crate::ties::entity_of;
use crate::{CoroutineError, InScheduler, waits};

/// Rewinds and saves a scheduler through the [`World`]: the main one, or that of
/// [`in_scheduler`](crate::CoroutineCommands::in_scheduler).
///
/// These hold the scripts and their ties. The entities and their components are the game's to copy. None can be called
/// from inside a script of that scheduler. After an error, the scheduler is as it was.
///
/// ```
/// # use bevy_app::App;
/// # use coroutine_bevy::{CoroutinePlugin, Coroutines, EntityCoroutineCommands, SaveCoroutines};
/// # use coroutine_runtime::Wait;
/// let mut app = App::new();
/// let world = app.add_plugins(CoroutinePlugin).world_mut();
/// let bomb = world.spawn_empty().id();
/// world.entity_mut(bomb).start_coroutine(Wait::Secs(3.0));
/// let snapshot = world.snapshot_coroutines()?;
///
/// world.despawn(bomb);
/// let again = world.spawn_empty().id();
/// world.restore_coroutines_mapped(&snapshot, &[(bomb, again)].into())?;
/// assert_eq!(world.non_send::<Coroutines>().len(), 1);
/// world.despawn(again);
/// assert!(world.non_send::<Coroutines>().is_empty());
/// # Ok::<(), coroutine_bevy::CoroutineError>(())
/// ```
pub trait SaveCoroutines: WorldTarget {
    /// Copies the scripts, their ties, and the messages and events that they have yet to hear.
    ///
    /// # Errors
    ///
    /// As [`Scheduler::snapshot`].
    fn snapshot_coroutines(&mut self) -> Result<Snapshot<World>, CoroutineError> {
        settled(self, |scheduler, _| Ok(scheduler.snapshot()?))
    }

    /// Goes back to a `snapshot` of this scheduler, whose entities all have the ids that they had.
    ///
    /// # Errors
    ///
    /// If an entity with scripts no longer exists, or as [`Scheduler::restore`].
    fn restore_coroutines(&mut self, snapshot: &Snapshot<World>) -> Result<(), CoroutineError> {
        settled(self, |scheduler, world| {
            check_owners(snapshot.owners(), world, Some)?;
            Ok(scheduler.restore(snapshot)?)
        })
    }

    /// The same, where entities have new ids. It maps the ties and the waits of
    /// [`next_trigger_on`](crate::next_trigger_on), but not an `Entity` in a local, an event or mail, since only a save
    /// can find those.
    ///
    /// An entity that is not in `entity_map` keeps its id. If the snapshot is from another app, it names nothing.
    ///
    /// # Errors
    ///
    /// If an entity with scripts maps to none that exists, or as [`Scheduler::restore_mapped`].
    fn restore_coroutines_mapped(
        &mut self,
        snapshot: &Snapshot<World>,
        entity_map: &EntityHashMap<Entity>,
    ) -> Result<(), CoroutineError> {
        settled(self, |scheduler, world| {
            let is_own = scheduler.is_source_of(snapshot);
            let map = |entity| entity_map.get(&entity).copied().or(is_own.then_some(entity));
            check_owners(snapshot.owners(), world, map)?;
            let map = |bits| map_bits(bits, |entity| map(entity).unwrap_or(Entity::PLACEHOLDER));
            Ok(scheduler.restore_mapped(snapshot, map)?)
        })
    }

    /// Saves what a [snapshot](Self::snapshot_coroutines) holds.
    ///
    /// # Errors
    ///
    /// As [`Scheduler::save`].
    #[cfg(feature = "serde")]
    fn save_coroutines(&mut self, registry: &Registry<World>) -> Result<CoroutineSave, CoroutineError> {
        settled(self, |scheduler, world| {
            scheduler.run_cleanups(world);
            Ok(CoroutineSave::new(scheduler.save(registry)?, world))
        })
    }

    /// Replaces the scripts with those in `save`. Load the entities first, and pass the map from their old ids to their
    /// new ones, such as `DynamicWorld::write_to_world` fills.
    ///
    /// The ties are mapped, and so is each `Entity` in an argument, a local, a wait, an event or mail. One that is not
    /// in the map becomes an entity that never exists, as it does in a component.
    ///
    /// # Errors
    ///
    /// If an entity with scripts is not in the map or does not exist, if a state with scripts has no entity yet, or as
    /// [`Scheduler::load`].
    #[cfg(feature = "serde")]
    fn load_coroutines(
        &mut self,
        save: &CoroutineSave,
        registry: &Registry<World>,
        entity_map: &mut EntityHashMap<Entity>,
    ) -> Result<(), CoroutineError> {
        self.load_coroutines_with(save, registry, entity_map, |_| Recovery::Fail).map(drop)
    }

    /// Like [`load_coroutines`](Self::load_coroutines), and asks `choose` as [`Scheduler::load_with`] does.
    ///
    /// # Errors
    ///
    /// As `load_coroutines`, except for the scripts that `choose` recovers.
    #[cfg(feature = "serde")]
    fn load_coroutines_with(
        &mut self,
        save: &CoroutineSave,
        registry: &Registry<World>,
        entity_map: &mut EntityHashMap<Entity>,
        choose: impl FnMut(&Outdated) -> Recovery,
    ) -> Result<Vec<Outdated>, CoroutineError> {
        settled(self, |scheduler, world| Ok(scheduler.load_with(&save.mapped(entity_map, world)?, registry, choose)?))
    }
}

impl SaveCoroutines for World {}
impl SaveCoroutines for InScheduler<'_, World> {}

/// Lends the scheduler once it has been given the messages so far. A copy then holds those, and a restore drops them.
fn settled<T>(target: &mut (impl WorldTarget + ?Sized), work: impl FnOnce(&Scheduler<World>, &mut World) -> T) -> T {
    Schedulers::scope(target.scheduler_label(), target.target_world(), |runner, world| {
        waits::forward_messages(world);
        work(&runner.scheduler, world)
    })
}

pub(crate) fn check_owners(
    owners: Vec<u64>,
    world: &World,
    mut map: impl FnMut(Entity) -> Option<Entity>,
) -> Result<(), CoroutineError> {
    let mut owners = owners.into_iter().map(entity_of);
    let unmapped = owners.find(|&owner| map(owner).is_none_or(|entity| world.get_entity(entity).is_err()));
    unmapped.map_or(Ok(()), |owner| Err(CoroutineError::Unmapped(owner)))
}

/// A placeholder stays one, since a script may compare with it. Bits that are no entity's fail a load.
pub(crate) fn map_bits(bits: u64, map: impl FnOnce(Entity) -> Entity) -> u64 {
    let entity = Entity::try_from_bits(bits).filter(|&entity| entity != Entity::PLACEHOLDER);
    entity.map_or(bits, |entity| map(entity).to_bits())
}
