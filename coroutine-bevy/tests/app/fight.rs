//! A fight that uses all that a save or a snapshot has to hold, in a schedule and a scheduler of its own.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::schedule::ScheduleLabel;
use coroutine_runtime::save::Registry;
use serde::{Deserialize, Serialize};

use super::*;

pub struct Gameplay;

impl SchedulerLabel for Gameplay {
    const TAG: u16 = 1;
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fighter {
    pub name: char,
    pub health: u32,
}

#[derive(EntityEvent, Clone, Serialize, Deserialize)]
struct Hit {
    entity: Entity,
    by: Entity,
}

#[derive(Message, Clone, Serialize, Deserialize)]
struct Fell(Entity);

#[derive(Clone, Serialize, Deserialize)]
struct Taunt(Entity);

fn name_of(world: &World, entity: Entity) -> char {
    world.get::<Fighter>(entity).map_or('?', |fighter| fighter.name)
}

fn is_standing(world: &World, entity: Entity) -> bool {
    world.get::<Fighter>(entity).is_some_and(|fighter| fighter.health > 0)
}

#[co::coroutine(clone, save = "attack")]
fn attack(#[world] world: &mut World, foes: Vec<Entity>, windup: f32) {
    for foe in foes {
        while is_standing(world, foe) {
            yield_!(Wait::Secs(windup));
            let by = world.coroutine_entity().unwrap();
            world.trigger(Hit { entity: foe, by });
        }
    }
}

#[co::coroutine(clone, save = "defend")]
fn defend(#[world] world: &mut World) {
    let me = world.coroutine_entity().unwrap();
    while is_standing(world, me) {
        let hit = yield_!(next_trigger_on::<Hit>(me));
        log(world, format!("{} hits {}", name_of(world, hit.by), name_of(world, me)));
        world.get_mut::<Fighter>(me).unwrap().health -= 1;
        world.entity_mut(hit.by).in_scheduler::<Gameplay>().send_to_coroutines(Taunt(me));
        world.start_sibling_coroutine(stagger());
    }
    world.write_message(Fell(me));
    world.entity_mut(me).insert(Disabled);
}

#[co::coroutine(clone, save = "stagger")]
fn stagger(#[world] world: &mut World) {
    let me = world.coroutine_entity().unwrap();
    world.entity_mut(me).in_scheduler::<Gameplay>().set_coroutine_time_scale(0.5);
    yield_!(Wait::Secs(0.15));
    world.entity_mut(me).in_scheduler::<Gameplay>().set_coroutine_time_scale(1.0);
}

#[co::coroutine(clone, save = "brood")]
fn brood(#[world] world: &mut World) {
    loop {
        yield_!(Wait::Secs(0.7));
        let Taunt(by) = yield_!(co::receive());
        log(world, format!("{} taunted", name_of(world, by)));
    }
}

#[co::coroutine(clone, save = "referee")]
fn referee(#[world] world: &mut World) {
    loop {
        let Fell(fighter) = yield_!(next_message());
        log(world, format!("{} is down", name_of(world, fighter)));
    }
}

pub fn registry() -> Registry<World> {
    Registry::new().with(attack).with(defend).with(stagger).with(brood).with(referee)
}

/// It has no fighters, and nothing runs [`Step`].
pub fn arena() -> App {
    let mut app = new_app();
    app.add_plugins(SchedulerPlugin::<Gameplay>::new(Step).with_step(FRAME)).add_message::<Fell>();
    app
}

pub fn begin(world: &mut World) {
    let [a, b, c] = [('a', 9), ('b', 3), ('c', 4)].map(|(name, health)| world.spawn(Fighter { name, health }).id());
    world.in_scheduler::<Gameplay>().start_coroutine(referee());
    for (fighter, foes, windup) in [(a, vec![b, c], 0.3), (b, vec![a], 0.4), (c, vec![a, b], 0.55)] {
        let mut fighter = world.entity_mut(fighter);
        let mut scripts = fighter.in_scheduler::<Gameplay>();
        scripts.start_coroutine(defend());
        scripts.start_coroutine(attack(foes, windup));
        scripts.start_coroutine(brood());
    }
}

/// Every fighter by name, and whether it is disabled.
pub fn fighters(world: &mut World) -> Vec<(Entity, Fighter, bool)> {
    let mut query = world.query::<(Entity, &Fighter, Has<Disabled>)>();
    let mut all =
        Vec::from_iter(query.iter(world).map(|(entity, fighter, is_down)| (entity, fighter.clone(), is_down)));
    all.sort_by_key(|(_, fighter, _)| fighter.name);
    all
}

pub fn set_fighter(mut entity: EntityWorldMut<'_>, fighter: &Fighter, is_down: bool) -> Entity {
    if is_down { entity.insert(Disabled) } else { entity.remove::<Disabled>() }.insert(fighter.clone()).id()
}

/// The fight is over by then.
pub const FRAMES: u32 = 60;

/// An app that runs one [`Step`] a frame.
pub fn stepping_arena() -> App {
    let mut app = arena();
    app.add_systems(Update, |world: &mut World| world.run_schedule(Step));
    app
}

/// What is logged, with the health that each fighter ends with.
pub fn outcome(app: &mut App, frames: u32) -> (Vec<String>, Vec<u32>) {
    (play(app, frames), fighters(app.world_mut()).into_iter().map(|(_, fighter, _)| fighter.health).collect())
}

pub fn uninterrupted() -> (Vec<String>, Vec<u32>) {
    let mut app = stepping_arena();
    begin(app.world_mut());
    let (lines, health) = outcome(&mut app, FRAMES);
    for line in ["c hits a", "b taunted", "b is down", "c is down"] {
        assert!(lines.contains(&line.into()), "{lines:?}");
    }
    (lines, health)
}
