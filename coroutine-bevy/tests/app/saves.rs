//! Saves that hold ties and entities.

use bevy_ecs::entity::EntityHashMap;
use coroutine_runtime::save::{ErrorKind, Recovery, Registry};
use serde::{Deserialize, Serialize};

use super::fight::{self, FRAMES, Fighter, Gameplay};
use super::*;

#[derive(Serialize, Deserialize)]
struct Scene {
    fighters: Vec<(Entity, Fighter, bool)>,
    log: Vec<String>,
    scripts: CoroutineSave,
}

fn fight_saved_after(frames: u32) -> String {
    let mut app = fight::stepping_arena();
    fight::begin(app.world_mut());
    // This one could not be saved, and is in another scheduler.
    app.world_mut().start_coroutine(co::wait_until(|_: &World| false));
    let (log, world) = (play(&mut app, frames), app.world_mut());
    let scripts = world.in_scheduler::<Gameplay>().save_coroutines(&fight::registry()).unwrap();
    serde_json::to_string(&Scene { fighters: fight::fighters(world), log, scripts }).unwrap()
}

/// The fighters come in reverse, so the old ids name other fighters and strangers.
fn load_fight(json: &str) -> App {
    let (scene, mut app): (Scene, _) = (serde_json::from_str(json).unwrap(), fight::stepping_arena());
    let world = app.insert_resource(Log(scene.log)).world_mut();
    let mut map = EntityHashMap::new();
    for (old, fighter, is_down) in scene.fighters.iter().rev() {
        map.insert(*old, fight::set_fighter(world.spawn_empty(), fighter, *is_down));
        world.spawn_empty();
    }
    assert!(map.iter().filter(|(old, new)| old != new).count() >= 2);
    world.in_scheduler::<Gameplay>().load_coroutines(&scene.scripts, &fight::registry(), &mut map).unwrap();
    app
}

#[test]
fn a_fight_saved_in_any_frame_ends_the_same_in_a_new_app() {
    let expected = fight::uninterrupted();
    for frame in 0..FRAMES {
        let mut app = load_fight(&fight_saved_after(frame));
        assert_eq!(fight::outcome(&mut app, FRAMES - frame), expected, "saved in frame {frame}");
        despawn_fighters_one_by_one(&mut app);
    }
}

fn despawn_fighters_one_by_one(app: &mut App) {
    let (world, mut counts) = (app.world_mut(), Vec::new());
    for (entity, ..) in fight::fighters(world) {
        world.despawn(entity);
        counts.push(world.non_send::<Coroutines<Gameplay>>().len());
    }
    assert!(counts[0] > counts[1] && counts[1] > counts[2] && counts[2] == 1, "{counts:?}");
}

/// Never write this file again: it pins the names of the plugin's types in a save.
#[test]
fn the_saved_fixture_loads() {
    let mut app = load_fight(include_str!("fight.json"));
    assert_eq!(fight::outcome(&mut app, FRAMES - 12), fight::uninterrupted());
}

fn registry() -> Registry<World> {
    Registry::new().with(repeat).with(track)
}

#[co::coroutine(clone, save)]
fn track(#[world] world: &mut World, target: Entity) {
    yield_!();
    log(world, format!("{} {}", world.get_entity(target).is_ok(), target == Entity::PLACEHOLDER));
}

/// A save with one entity's script, and an app in which that id names a stranger with a script of its own.
fn save_and_stranger() -> (co::save::Save, Entity, App) {
    let [mut first, mut second] = [(); 2].map(|()| running_app());
    let orc = spawn_with(&mut first, repeat("orc", Wait::NextFrame));
    assert_eq!(spawn_with(&mut second, repeat("stranger", Wait::NextFrame)), orc);
    play(&mut second, 0);
    (coroutines(&first).save(&registry()).unwrap(), orc, second)
}

#[test]
fn a_tie_that_cannot_be_mapped_is_an_error_and_changes_nothing() {
    let (save, orc, mut app) = save_and_stranger();
    let gone = app.world_mut().spawn_empty().id();
    app.world_mut().despawn(gone);
    for mut map in [EntityHashMap::new(), EntityHashMap::from_iter([(orc, gone)])] {
        assert_eq!(
            app.world_mut().load_coroutines(&save.clone().into(), &registry(), &mut map),
            Err(CoroutineError::Unmapped(orc))
        );
    }
    assert_eq!(coroutines(&app).load(&save, &registry()).unwrap_err().kind(), ErrorKind::Unmapped);
    assert_eq!(play(&mut app, 1), ["stranger"]);
}

#[test]
fn a_loaded_script_follows_its_new_entity_and_no_older_tie_or_handle() {
    let (save, old, mut app) = save_and_stranger();
    let id = coroutines(&app).inspect().coroutines[0].id;
    let (stale, orc) = (CoroutineHandle::of(coroutines(&app), id), app.world_mut().spawn_empty().id());
    app.world_mut().load_coroutines(&save.into(), &registry(), &mut [(old, orc)].into()).unwrap();
    assert!(coroutines(&app).status(id).is_some());
    app.world_mut().stop_coroutine(&stale);
    app.world_mut().despawn(old);
    assert_eq!(play(&mut app, 1), ["orc"]);
    app.world_mut().despawn(orc);
    assert_eq!(play(&mut app, 1), SILENCE);
}

#[test]
fn a_kept_entity_that_is_not_in_the_map_names_nothing() {
    let (_, stranger, mut app) = save_and_stranger();
    coroutines(&app).stop_all();
    [stranger, Entity::PLACEHOLDER].into_iter().for_each(|target| _ = app.world_mut().start_coroutine(track(target)));
    let save = app.world_mut().save_coroutines(&registry()).unwrap();
    app.world_mut().load_coroutines(&save, &registry(), &mut EntityHashMap::new()).unwrap();
    assert_eq!(play(&mut app, 1), ["false false", "false true"]);
    assert_eq!(coroutines(&app).owned_groups(), []);
}

#[test]
fn two_entities_may_map_to_one() {
    let mut app = running_app();
    let [left, right] = ["left", "right"].map(|line| spawn_with(&mut app, repeat(line, Wait::NextFrame)));
    let world = app.world_mut();
    let save = world.save_coroutines(&registry()).unwrap();
    world.load_coroutines(&save, &registry(), &mut [(left, left), (right, left)].into()).unwrap();
    world.despawn(right);
    assert_eq!(world.non_send::<Coroutines>().len(), 2);
    world.despawn(left);
    assert!(coroutines(&app).is_empty());
}

#[test]
fn a_script_that_is_no_longer_listed_can_be_skipped() {
    let (save, orc, mut app) = save_and_stranger();
    let skipped =
        app.world_mut()
            .load_coroutines_with(&save.into(), &Registry::new(), &mut [(orc, orc)].into(), |_| Recovery::Skip);
    assert_eq!((skipped.unwrap().len(), play(&mut app, 1).len()), (1, 0));
}

#[test]
fn a_handle_outlasts_a_load_of_the_apps_own_save_with_new_ids() {
    let mut app = running_app();
    let world = app.world_mut();
    let [old, new] = [(); 2].map(|()| world.spawn_empty().id());
    let handle = world.entity_mut(old).start_coroutine(repeat("beat", Wait::NextFrame));
    let save = world.save_coroutines(&registry()).unwrap();
    world.load_coroutines(&save, &registry(), &mut [(old, new)].into()).unwrap();
    world.stop_coroutine(&handle);
    assert!(coroutines(&app).is_empty());
}
