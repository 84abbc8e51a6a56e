//! Saves a duel in the middle of a swing, and finishes it in a new app whose entities have other ids.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use coroutine_bevy::*;
use coroutine_runtime::save::Registry;
use coroutine_runtime::{self as co, Wait};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Duelist {
    name: String,
    health: u32,
}

#[derive(EntityEvent, Clone, Serialize, Deserialize)]
struct Hit(Entity);

/// The game's own file.
#[derive(Serialize, Deserialize)]
struct SaveGame {
    duelists: Vec<(Entity, Duelist)>,
    scripts: CoroutineSave,
}

/// The load maps `foe`, though it is only an argument.
#[co::coroutine(save = "attack")]
fn attack(#[world] world: &mut World, foe: Entity, swing: f32) {
    while world.get_entity(foe).is_ok() {
        yield_!(Wait::Secs(swing));
        world.trigger(Hit(foe));
    }
}

#[co::coroutine(save = "take_hits")]
fn take_hits(#[world] world: &mut World) -> Result {
    let me = world.coroutine_entity().ok_or("start `take_hits` on an entity")?;
    loop {
        yield_!(next_trigger_on::<Hit>(me));
        let mut duelist = world.get_mut::<Duelist>(me).ok_or("only a duelist takes hits")?;
        duelist.health -= 1;
        println!("  {} has {} left", duelist.name, duelist.health);
        if duelist.health == 0 {
            // This stops its `attack` too.
            world.despawn(me);
        }
    }
}

fn registry() -> Registry<World> {
    Registry::new().with(attack).with(take_hits)
}

fn new_app() -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, CoroutinePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .update();
    app
}

fn duelists(world: &mut World) -> Vec<(Entity, Duelist)> {
    world.query::<(Entity, &Duelist)>().iter(world).map(|(entity, duelist)| (entity, duelist.clone())).collect()
}

fn save(world: &mut World) -> Result<String> {
    let scripts = world.save_coroutines(&registry())?;
    Ok(serde_json::to_string(&SaveGame { duelists: duelists(world), scripts })?)
}

fn load(world: &mut World, json: &str) -> Result {
    let SaveGame { duelists, scripts } = serde_json::from_str(json)?;
    let spawned = duelists.into_iter().map(|(old, duelist)| (old, world.spawn(duelist).id()));
    let mut entity_map = EntityHashMap::from_iter(spawned);
    Ok(world.load_coroutines(&scripts, &registry(), &mut entity_map)?)
}

/// Returns the winner.
fn finish(mut app: App) -> Duelist {
    while duelists(app.world_mut()).len() > 1 {
        app.update();
    }
    duelists(app.world_mut()).remove(0).1
}

fn main() -> Result {
    let mut app = new_app();
    let world = app.world_mut();
    let [knight, troll] =
        [("knight", 4), ("troll", 5)].map(|(name, health)| world.spawn(Duelist { name: name.into(), health }).id());
    for (duelist, foe, swing) in [(knight, troll, 0.4), (troll, knight, 0.7)] {
        world.entity_mut(duelist).start_coroutine(attack(foe, swing));
        world.entity_mut(duelist).start_coroutine(take_hits());
    }
    println!("Before the save:");
    (0..10).for_each(|_| app.update());
    let json = save(app.world_mut())?;

    println!("Without a load:");
    let winner = finish(app);

    println!("After a load:");
    let mut app = new_app();
    app.world_mut().spawn_batch([(); 10]).for_each(drop);
    load(app.world_mut(), &json)?;
    assert_eq!(finish(app), winner);
    println!("The {} wins both times.", winner.name);
    Ok(())
}
