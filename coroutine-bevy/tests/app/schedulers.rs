//! Several schedulers in one app.

use bevy_time::{Fixed, Real, Time, Virtual};

use super::*;

struct Menus;

impl SchedulerLabel for Menus {
    const TAG: u16 = 1;
}

struct Physics;

impl SchedulerLabel for Physics {
    const TAG: u16 = 2;
}

fn app_with_three() -> App {
    let mut app = new_app();
    app.insert_resource(Time::<Fixed>::from_duration(FRAME / 2))
        .add_plugins(SchedulerPlugin::<Menus>::new(PostUpdate).on_clock::<Real>())
        .add_plugins(SchedulerPlugin::<Physics>::new(FixedPreUpdate))
        .update();
    app
}

#[test]
fn each_runs_in_its_schedule_and_on_its_clock() {
    let mut app = app_with_three();
    apply(&mut app, |commands| {
        commands.in_scheduler::<Menus>().start_coroutine(repeat("menu", Wait::Secs(0.1)));
        commands.start_coroutine(repeat("main", Wait::Secs(0.1)));
        commands.in_scheduler::<Physics>().start_coroutine(repeat("step", Wait::FixedUpdate));
        commands.in_scheduler::<Physics>().start_coroutine(repeat("tenth", Wait::Secs(0.1)));
    });
    play(&mut app, 0);
    assert_eq!(play(&mut app, 1), ["step", "step", "tenth", "main", "menu"]);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(play(&mut app, 2), ["menu"; 2]);
}

#[test]
fn an_entitys_commands_reach_one_scheduler_and_its_despawn_reaches_all() {
    #[co::coroutine]
    fn pulse(#[world] world: &mut World) {
        world.start_sibling_coroutine(repeat("menu", Wait::NextFrame).finally(say("closed")));
    }

    let mut app = app_with_three();
    let orc = spawn_with(&mut app, repeat("main", Wait::NextFrame).finally(say("dead")));
    app.world_mut().entity_mut(orc).hold_coroutines().in_scheduler::<Menus>().start_coroutine(pulse());
    assert_eq!(play(&mut app, 1), ["main", "menu", "menu"]);
    apply(&mut app, |commands| _ = commands.entity(orc).release_coroutines().in_scheduler::<Menus>().hold_coroutines());
    assert_eq!(play(&mut app, 1), ["main"]);
    app.world_mut().despawn(orc);
    assert_eq!(play(&mut app, 1), ["dead", "closed"]);
}

#[test]
fn a_handle_knows_its_scheduler_and_the_others_refuse_its_id_and_snapshot() {
    let mut app = app_with_three();
    let world = app.world_mut();
    world.start_coroutine(Wait::Secs(9.0));
    let handle = world.in_scheduler::<Menus>().start_coroutine(Wait::Secs(9.0));
    let snapshot = world.in_scheduler::<Menus>().snapshot_coroutines().unwrap();
    assert!(!world.non_send::<Coroutines>().stop(handle.id().unwrap()));
    let refusal = world.restore_coroutines(&snapshot);
    assert_eq!(refusal, Err(co::Error::WrongTag { snapshot: 1, scheduler: 0 }.into()));
    world.stop_coroutine(&handle);
    assert_eq!((world.non_send::<Coroutines>().len(), world.non_send::<Coroutines<Menus>>().len()), (1, 0));
}

#[test]
fn the_main_scheduler_can_have_a_step_settings_and_a_run_condition() {
    let mut app = App::new();
    let plugin = SchedulerPlugin::<MainScheduler>::new(Update).with_step(FRAME);
    let every_other = |mut runs: Local<bool>| {
        *runs = !*runs;
        *runs
    };
    app.add_plugins(plugin.with_settings(|builder| builder.mailbox_limit(0)))
        .configure_sets(Update, SchedulerSystems::<MainScheduler>::default().run_if(every_other))
        .init_resource::<Log>();
    let id = app.world_mut().start_coroutine(repeat("beat", Wait::RealSecs(0.2))).id().unwrap();
    assert_eq!(play(&mut app, 8), ["beat"; 3]);
    assert!(coroutines(&app).send(id, ()).is_err());
}

#[test]
#[should_panic(expected = "both have the tag 0")]
fn two_labels_cannot_share_a_tag() {
    struct Twin;

    impl SchedulerLabel for Twin {
        const TAG: u16 = 0;
    }

    new_app().add_plugins(SchedulerPlugin::<Twin>::new(Update));
}

#[test]
#[should_panic(expected = "add `SchedulerPlugin::<app::schedulers::Menus>`")]
fn a_start_in_a_missing_scheduler_says_to_add_it() {
    new_app().world_mut().in_scheduler::<Menus>().start_coroutine(say("hello"));
}
