//! Waits on messages, observers' events and systems.

use std::cell::Cell;

use bevy_time::common_conditions::on_timer;
use coroutine_runtime::ScriptExt;

use super::*;

#[derive(Message, Clone)]
struct Word(&'static str);

#[derive(EntityEvent, Clone)]
#[entity_event(propagate, auto_propagate)]
struct Knock(Entity);

#[derive(Event, Clone)]
struct Alarm;

#[derive(Component)]
struct Enemy(&'static str);

fn talking_app() -> App {
    let mut app = running_app();
    app.add_message::<Word>();
    app
}

#[co::coroutine(clone)]
fn echo(#[world] world: &mut World) {
    loop {
        let Word(word) = yield_!(next_message());
        log(world, word);
    }
}

#[co::coroutine]
fn answer(#[world] world: &mut World, line: &'static str) {
    loop {
        yield_!(next_trigger_on::<Knock>(world.coroutine_entity().unwrap()));
        log(world, line);
    }
}

#[test]
fn a_loop_hears_each_message_that_is_written_after_it_began() {
    let mut app = talking_app();
    for word in ["before both", "before the second"] {
        app.world_mut().write_message(Word(word));
        app.world_mut().start_coroutine(echo());
    }
    app.world_mut().write_message_batch([Word("a"), Word("b")]);
    assert_eq!(play(&mut app, 1), ["before the second", "a", "b", "a", "b"]);
    app.add_systems(PostUpdate, (|mut words: MessageWriter<Word>| _ = words.write(Word("late"))).run_if(run_once));
    assert_eq!(play(&mut app, 5), ["late"; 2]);
}

#[test]
fn a_message_waits_for_a_set_that_does_not_run() {
    let mut app = talking_app();
    app.configure_sets(Update, CoroutineSystems.run_if(any_with_component::<Enemy>));
    app.world_mut().start_coroutine(echo());
    app.world_mut().write_message(Word("kept"));
    assert_eq!(play(&mut app, 10), SILENCE);
    app.world_mut().spawn(Enemy("orc"));
    assert_eq!(play(&mut app, 1), ["kept"]);
}

#[test]
fn a_bridge_of_the_games_own_is_not_doubled() {
    #[co::coroutine]
    fn listen(#[world] world: &mut World) {
        loop {
            yield_!(co::next_event::<Word>());
            log(world, "emitted");
        }
    }

    let mut app = talking_app();
    app.add_systems(PreUpdate, |mut words: MessageReader<Word>, coroutines: NonSend<Coroutines>| {
        words.read().for_each(|word| coroutines.emit(word.clone()));
    });
    app.world_mut().start_coroutine(co::all((echo(), listen())));
    app.world_mut().write_message(Word("written"));
    assert_eq!(play(&mut app, 3), ["written", "emitted"]);
}

#[test]
fn a_message_that_the_app_lacks_fails_the_script() {
    let mut app = running_app();
    keep_errors(&mut app);
    app.world_mut().start_coroutine(echo());
    assert!(only_error().to_string().contains("call `add_message`"));
}

#[test]
#[should_panic(expected = "needs one of the plugin's schedulers")]
fn a_scheduler_that_no_bridge_reaches_fails_the_script() {
    co::Scheduler::new().execute_once(echo(), talking_app().world_mut());
}

#[test]
fn an_event_is_heard_at_its_target_and_where_it_propagates_to() {
    let mut app = running_app();
    let [house, door, _shed] = ["house", "door", "shed"].map(|line| spawn_with(&mut app, answer(line)));
    app.world_mut().entity_mut(house).add_child(door);
    [door, house].into_iter().for_each(|target| app.world_mut().trigger(Knock(target)));
    assert_eq!(play(&mut app, 2), ["house", "house", "door"]);
}

#[test]
fn an_event_is_still_heard_once_after_every_entity_was_despawned() {
    let mut app = running_app();
    for despawn_every_entity in WAYS_TO_CLEAR.repeat(2) {
        let door = spawn_with(&mut app, answer("door"));
        app.world_mut().trigger(Knock(door));
        assert_eq!(play(&mut app, 2), ["door"]);
        despawn_every_entity(app.world_mut());
    }
}

#[test]
fn global_and_lifecycle_events_are_heard() {
    #[co::coroutine]
    fn guard(#[world] world: &mut World) {
        yield_!(next_trigger::<Alarm>());
        let enemy = yield_!(next_trigger::<Add<Enemy>>()).entity;
        log(world, world.get::<Enemy>(enemy).unwrap().0);
        yield_!(next_trigger_on::<Despawn<Enemy>>(enemy));
        log(world, "gone");
    }

    let mut app = running_app();
    app.world_mut().start_coroutine(guard());
    app.world_mut().trigger(Alarm);
    app.update();
    app.world_mut().spawn(Name::new("no enemy"));
    let orc = app.world_mut().spawn(Enemy("orc")).id();
    assert_eq!(play(&mut app, 2), ["orc"]);
    app.world_mut().despawn(orc);
    assert_eq!(play(&mut app, 1), ["gone"]);
}

#[test]
fn a_sleeper_is_resumed_only_for_its_own_event() {
    thread_local!(static RESUMES: Cell<u32> = const { Cell::new(0) });

    let mut app = talking_app();
    let doors = [(); 100].map(|()| app.world_mut().spawn_empty().id());
    for door in doors {
        let wait = co::race((answer("door"), echo())).map_world(|world: &mut World| {
            RESUMES.set(RESUMES.get() + 1);
            world
        });
        app.world_mut().entity_mut(door).start_coroutine(wait);
    }
    assert_eq!(RESUMES.take(), 100);
    app.world_mut().trigger(Knock(doors[7]));
    assert_eq!((play(&mut app, 10), RESUMES.get()), (vec!["door".into()], 1));
}

#[test]
fn a_system_is_polled_with_its_parameters() {
    #[co::coroutine]
    fn hunt(#[world] world: &mut World) {
        let name = yield_!(poll_system(|enemy: Single<&Enemy>| Some(enemy.0)));
        log(world, name);
        yield_!(wait_until_system(|mut polls: Local<u32>, mut commands: Commands| {
            commands.queue(|world: &mut World| log(world, "poll"));
            *polls += 1;
            *polls == 2
        }));
        yield_!(wait_until_system(not(any_with_component::<Enemy>).or_else(run_once.and_then(|| false))));
        log(world, "clear");
    }

    let mut app = running_app();
    app.world_mut().start_coroutine(hunt());
    assert_eq!(play(&mut app, 2), SILENCE);
    let orc = app.world_mut().spawn(Enemy("orc")).id();
    assert_eq!(play(&mut app, 4), ["orc", "poll", "poll"]);
    app.world_mut().despawn(orc);
    assert_eq!(play(&mut app, 1), ["clear"]);
}

#[test]
fn a_condition_sees_the_changes_since_it_began_and_is_rewound() {
    #[derive(Resource)]
    struct Score;

    #[co::coroutine(clone)]
    fn watch(#[world] world: &mut World) {
        loop {
            yield_!(wait_until_system(resource_changed::<Score>));
            log(world, "changed");
            yield_!(wait_until_system(on_timer(4 * FRAME)));
            log(world, "rested");
        }
    }

    let mut app = running_app();
    app.insert_resource(Score).world_mut().start_coroutine(watch());
    assert_eq!(play(&mut app, 2), SILENCE);
    assert_eq!(play(app.insert_resource(Score), 2), ["changed"]);
    let snapshot = app.world_mut().snapshot_coroutines().unwrap();
    for _ in 0..2 {
        assert_eq!(play(&mut app, 1), SILENCE);
        assert_eq!(play(&mut app, 1), ["rested"]);
        assert_eq!(play(&mut app, 3), SILENCE);
        app.world_mut().restore_coroutines(&snapshot).unwrap();
    }
}

#[test]
fn a_systems_error_goes_to_the_handler_and_the_wait_goes_on() {
    let mut app = running_app();
    keep_errors(&mut app);
    let condition = |enemies: Query<&Enemy>| -> Result<bool> {
        if enemies.is_empty() { Err(std::fmt::Error.into()) } else { Ok(true) }
    };
    app.world_mut().start_coroutine(wait_until_system(condition).finally(say("over")));
    assert!(only_error().is::<std::fmt::Error>());
    app.world_mut().spawn(Enemy("orc"));
    assert_eq!(play(&mut app, 1), ["over"]);
}
