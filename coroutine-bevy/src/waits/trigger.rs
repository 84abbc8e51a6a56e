//! Waiting for an event that observers get.

use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::event::EventPattern;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use coroutine_runtime::engine::{NextOn, Topic, next_on};

use super::{Bridge, assert_bridged, marker_topic};
use crate::observers::spawn_lasting;
use crate::schedulers::Schedulers;
use crate::ties::entity_of;

/// Sleeps until an observer of `On<E>` would run, for any target or none, and evaluates to the event.
///
/// It hears the event in the next update pass, as [`next_message`](crate::next_message) does, and saves if the event
/// has serde's traits. One that propagates is heard once at each entity on its way. The world's queued commands are
/// applied before the wait begins, so it does not hear what those trigger.
pub fn next_trigger<E: EventPattern<Event: Clone>>() -> NextOn<TriggerTopic<E>> {
    next_on(TriggerTopic::THIS)
}

/// Like [`next_trigger`], for an event that targets `entity` or propagates to it. Those on others do not wake it.
///
/// If that entity is despawned, it sleeps for ever. For an entity that is not the script's own, add a
/// [`timeout`](coroutine_runtime::timeout), or race it with a wait for `Despawn`.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use coroutine_bevy::next_trigger_on;
/// use coroutine_runtime as co;
///
/// #[derive(EntityEvent, Clone)]
/// struct Pulled(Entity);
///
/// #[derive(Component)]
/// struct Open;
///
/// #[co::coroutine]
/// fn secret_door(#[world] world: &mut World, lever: Entity, door: Entity) {
///     yield_!(next_trigger_on::<Pulled>(lever));
///     world.entity_mut(door).insert(Open);
///     yield_!(next_trigger_on::<Remove<Open>>(door));
/// }
/// ```
pub fn next_trigger_on<E: EventPattern<Event: EntityEvent + Clone>>(entity: Entity) -> NextOn<EntityTriggerTopic<E>> {
    next_on(EntityTriggerTopic::on(entity))
}

marker_topic! {
    /// What [`next_trigger`] waits on.
    TriggerTopic
}

/// What [`next_trigger_on`] waits on.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct EntityTriggerTopic<E> {
    entity: Entity,
    #[cfg_attr(feature = "serde", serde(skip))]
    event: PhantomData<fn() -> E>,
}

impl<E> EntityTriggerTopic<E> {
    fn on(entity: Entity) -> Self {
        Self { entity, event: PhantomData }
    }
}

impl<E> Clone for EntityTriggerTopic<E> {
    fn clone(&self) -> Self {
        Self::on(self.entity)
    }
}

impl<E> fmt::Debug for EntityTriggerTopic<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EntityTriggerTopic").field(&self.entity).finish()
    }
}

impl<E: EventPattern<Event: Clone>> Topic for TriggerTopic<E> {
    type World = World;
    type Event = E::Event;

    fn key(&self) -> u64 {
        0
    }

    fn connect(world: &mut World) {
        connect_observer::<Self, E>(world, |_| Self::THIS);
    }

    fn at_once(&self, world: &World) -> Option<E::Event> {
        assert_bridged(world);
        None
    }
}

impl<E: EventPattern<Event: EntityEvent + Clone>> Topic for EntityTriggerTopic<E> {
    type World = World;
    type Event = E::Event;

    fn key(&self) -> u64 {
        self.entity.to_bits()
    }

    fn map_references(&mut self, map: &dyn Fn(u64) -> u64) {
        self.entity = entity_of(map(self.entity.to_bits()));
    }

    fn connect(world: &mut World) {
        connect_observer::<Self, E>(world, |event| Self::on(event.event_target()));
    }

    fn at_once(&self, world: &World) -> Option<E::Event> {
        assert_bridged(world);
        None
    }
}

/// One observer serves every entity, so a wait adds nothing to the world.
fn connect_observer<T, E>(world: &mut World, topic_of: fn(&E::Event) -> T)
where
    T: Topic<World = World, Event = E::Event>,
    E: EventPattern,
{
    // Spawning the observer applies the world's commands. Every wait does that, or a replay would differ from the
    // first.
    world.flush();
    if Schedulers::find(world).is_some_and(|schedulers| schedulers.bridges.add::<T>(Bridge::Observer)) {
        let publish = move |on: On<E>, world: DeferredWorld| {
            let (Some(schedulers), topic) = (Schedulers::find(&world), topic_of(on.event())) else { return };
            schedulers.runners().for_each(|runner| runner.scheduler.publish(&topic, on.event()));
        };
        spawn_lasting(world, move || Observer::new(publish));
    }
}
