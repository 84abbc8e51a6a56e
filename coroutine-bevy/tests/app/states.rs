//! Waits on states, and scripts that end with one.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use coroutine_runtime::save::Registry;
use serde::{Deserialize, Serialize};

use super::*;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Screen {
    #[default]
    Menu,
    Playing,
    Credits,
}

fn app_with_states() -> App {
    let mut app = new_app();
    app.add_plugins(StatesPlugin).init_state::<Screen>().update();
    app
}

fn go_to(app: &mut App, screen: Screen) {
    app.world_mut().resource_mut::<NextState<Screen>>().set(screen);
}

#[co::coroutine(clone, save)]
fn greet(#[world] world: &mut World, screen: Screen) {
    yield_!(wait_until_state(screen));
    log(world, format!("in {screen:?}"));
}

#[co::coroutine(clone, save)]
fn follow(#[world] world: &mut World) {
    loop {
        let StateChange::<Screen> { exited, entered } = yield_!(next_state_change());
        log(world, format!("{:?} to {:?}", exited.unwrap(), entered.unwrap()));
    }
}

#[test]
fn a_wait_for_a_state_ends_in_the_frame_that_enters_it_or_at_once() {
    let mut app = app_with_states();
    for screen in [Screen::Credits, Screen::Playing, Screen::Menu] {
        app.world_mut().start_coroutine(greet(screen));
    }
    assert_eq!(play(&mut app, 0), ["in Menu"]);
    assert_eq!(play(&mut app, 2), SILENCE);
    go_to(&mut app, Screen::Playing);
    assert_eq!(play(&mut app, 1), ["in Playing"]);
}

#[test]
fn a_script_that_was_paused_as_the_state_began_does_not_sleep_through_it() {
    let mut app = app_with_states();
    let actor = spawn_with(&mut app, greet(Screen::Playing));
    app.world_mut().entity_mut(actor).insert(Disabled);
    go_to(&mut app, Screen::Playing);
    assert_eq!(play(&mut app, 3), SILENCE);
    app.world_mut().entity_mut(actor).remove::<Disabled>();
    assert_eq!(play(&mut app, 1), ["in Playing"]);
}

#[test]
fn each_transition_that_runs_a_schedule_is_heard() {
    let mut app = app_with_states();
    app.add_systems(OnEnter(Screen::Playing), |world: &mut World| log(world, "OnEnter"));
    app.world_mut().start_coroutine(follow());
    go_to(&mut app, Screen::Playing);
    assert_eq!(play(&mut app, 2), ["OnEnter", "Menu to Playing"]);
    go_to(&mut app, Screen::Playing);
    assert_eq!(play(&mut app, 2), ["OnEnter", "Playing to Playing"]);
    app.world_mut().resource_mut::<NextState<Screen>>().as_mut().set_if_different(Screen::Playing);
    assert_eq!(play(&mut app, 2), SILENCE);
}

#[test]
fn a_script_ends_with_its_state_even_if_its_set_does_not_run() {
    let mut app = app_with_states();
    app.configure_sets(Update, CoroutineSystems.run_if(in_state(Screen::Playing)));
    app.add_systems(OnEnter(Screen::Playing), |mut commands: Commands| {
        commands.start_coroutine_until_exit(Screen::Playing, repeat("beat", Wait::NextFrame).finally(say("end")));
    });
    app.world_mut().start_coroutine_until_exit(Screen::Credits, Wait::Secs(9.0));
    for _ in 0..2 {
        go_to(&mut app, Screen::Playing);
        assert_eq!(play(&mut app, 2), ["beat"; 2]);
        go_to(&mut app, Screen::Menu);
        assert_eq!(play(&mut app, 1), ["end"]);
        assert_eq!(coroutines(&app).len(), 1);
    }
}

#[derive(Event, Clone, Serialize, Deserialize)]
struct Quit;

#[co::coroutine(save = "quit")]
fn quit(#[world] world: &mut World) {
    yield_!(next_trigger::<Quit>());
    log(world, "quit");
}

#[test]
fn waits_on_states_and_the_scripts_of_one_are_saved() {
    let registry = Registry::new().with(greet).with(follow).with(quit).with(|| follow().finally(say("")));
    let mut app = app_with_states();
    let world = app.world_mut();
    world.start_coroutine_until_exit(Screen::Menu, follow().finally(say("end")));
    world.start_coroutine(follow());
    world.start_coroutine(greet(Screen::Credits));
    world.start_coroutine(quit());
    let fresh = serde_json::to_string(&world.save_coroutines(&registry).unwrap());
    let menu = world.state_entity(Screen::Menu);

    // Never write that file again: it pins the names of the plugin's types in a save.
    for json in [&fresh.unwrap(), include_str!("states.json")] {
        let (save, mut app) = (serde_json::from_str(json).unwrap(), app_with_states());
        let world = app.world_mut();
        // A scene loads the state's entity as a blank one.
        let mut map = EntityHashMap::from_iter([(menu, world.spawn_empty().id())]);
        let error = world.load_coroutines(&save, &registry, &mut map).unwrap_err();
        assert!(error.to_string().contains("call `world.state_entity(Screen::Menu)`"), "{error}");
        world.state_entity(Screen::Menu);
        world.load_coroutines(&save, &registry, &mut map).unwrap();
        world.trigger(Quit);
        assert_eq!(play(&mut app, 2), ["quit"]);
        go_to(&mut app, Screen::Credits);
        assert_eq!(play(&mut app, 1), ["end", "Menu to Credits", "in Credits"]);
    }
}

#[test]
fn a_state_that_the_app_lacks_fails_the_script() {
    let mut app = running_app();
    keep_errors(&mut app);
    app.world_mut().start_coroutine(greet(Screen::Menu));
    assert!(only_error().to_string().contains("call `init_state`"));
}
