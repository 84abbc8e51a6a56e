use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::world::CommandQueue;
use coroutine_runtime::Status;

use super::*;

#[derive(Resource)]
struct Kept(CoroutineHandle);

#[test]
fn a_system_starts_a_script_and_another_stops_it() {
    let mut app = new_app();
    app.add_systems(Startup, |mut commands: Commands| {
        let handle = commands.start_coroutine(repeat("beat", Wait::NextFrame).finally(say("cleanup")));
        assert_eq!(handle.id(), None);
        commands.insert_resource(Kept(handle));
    });
    assert_eq!(play(&mut app, 2), ["beat"; 3]);
    let id = app.world().resource::<Kept>().0.id().unwrap();
    assert_eq!(coroutines(&app).status(id), Some(Status::Running));

    let stop = |mut commands: Commands, kept: Res<Kept>| commands.stop_coroutine(&kept.0);
    app.add_systems(Update, stop.before(CoroutineSystems));
    assert_eq!(play(&mut app, 3), ["cleanup"]);
    assert_eq!(coroutines(&app).status(id), None);
}

#[test]
fn parallel_systems_start_scripts() {
    let mut app = running_app();
    for _ in 0..8 {
        app.add_systems(Update, |mut commands: Commands| _ = commands.start_coroutine(say("hello")));
    }
    assert_eq!(play(&mut app, 20).len(), 160);
}

#[test]
fn a_script_started_before_the_pass_is_not_resumed_in_that_frame() {
    let mut app = running_app();
    let start = |mut commands: Commands| _ = commands.start_coroutine(repeat("beat", Wait::NextFrame));
    app.add_systems(Update, start.run_if(run_once).before(CoroutineSystems));
    assert_eq!(play(&mut app, 1), ["beat"]);
    assert_eq!(play(&mut app, 1), ["beat"]);
}

#[test]
fn a_stop_that_overtakes_its_start_cancels_it() {
    let mut app = running_app();
    let mut late = CommandQueue::default();
    let handle = Commands::new(&mut late, app.world()).start_coroutine(say("started"));
    apply(&mut app, |commands| commands.stop_coroutine(&handle));
    late.apply(app.world_mut());
    assert_eq!(play(&mut app, 2), SILENCE);
    assert_eq!(handle.id(), None);
}

#[test]
fn a_script_stops_itself_before_its_first_yield() {
    #[co::coroutine]
    fn quit(#[world] world: &mut World) {
        world.run_system_cached(|mut commands: Commands, kept: Res<Kept>| commands.stop_coroutine(&kept.0)).unwrap();
        yield_!(repeat("beat", Wait::NextFrame));
    }

    let mut app = running_app();
    let mut queue = CommandQueue::default();
    let handle = Commands::new(&mut queue, app.world()).start_coroutine(quit());
    app.insert_resource(Kept(handle));
    queue.apply(app.world_mut());
    assert_eq!(play(&mut app, 3), ["beat"]);
    assert!(coroutines(&app).is_empty());
}

#[test]
fn an_observer_that_a_script_triggers_starts_another() {
    #[derive(Event)]
    struct Alarm;

    #[co::coroutine]
    fn trip(#[world] world: &mut World) {
        yield_!();
        world.trigger(Alarm);
        world.flush();
        log(world, "tripped");
    }

    let mut app = running_app();
    app.add_observer(|_: On<Alarm>, mut commands: Commands| _ = commands.start_coroutine(say("siren")));
    apply(&mut app, |commands| commands.start_coroutine(trip()));
    assert_eq!(play(&mut app, 1), ["siren", "tripped"]);
}

#[test]
fn a_system_emits_an_event_to_a_script() {
    #[co::coroutine]
    fn listen(#[world] world: &mut World) {
        let word = yield_!(co::next_event::<&'static str>());
        log(world, word);
    }

    let mut app = running_app();
    apply(&mut app, |commands| commands.start_coroutine(listen()));
    assert_eq!(play(&mut app, 2), SILENCE);
    app.add_systems(PreUpdate, |coroutines: NonSend<Coroutines>| coroutines.emit("open"));
    assert_eq!(play(&mut app, 1), ["open"]);
}

#[test]
fn a_script_borrows_the_world_between_yields_and_keeps_what_is_not_send() {
    #[derive(Component)]
    struct Hp(u32);

    #[co::coroutine]
    fn heal(#[world] world: &mut World, target: Entity) -> Result {
        let amount = std::rc::Rc::new(10);
        let mut everyone = world.query::<&mut Hp>();
        let mut entity = world.get_entity_mut(target)?;
        entity.insert(Hp(1));
        yield_!();
        let mut hp = world.get_mut::<Hp>(target).ok_or("it has no health")?;
        hp.0 *= 2;
        yield_!();
        for mut hp in everyone.iter_mut(world) {
            hp.0 += *amount;
        }
        Ok(())
    }

    let mut app = running_app();
    let target = app.world_mut().spawn_empty().id();
    apply(&mut app, |commands| commands.start_coroutine(heal(target)));
    play(&mut app, 2);
    assert_eq!(app.world().get::<Hp>(target).unwrap().0, 12);
}

#[co::coroutine]
fn read_mail(#[world] world: &mut World) {
    loop {
        let word: &str = yield_!(co::receive());
        log(world, word);
    }
}

#[test]
fn mail_goes_to_a_handle_or_to_each_script_of_an_entity() {
    let mut app = running_app();
    let (orc, _bystander) = (spawn_with(&mut app, read_mail()), spawn_with(&mut app, read_mail()));
    let handle = apply(&mut app, |commands| {
        let handle = commands.entity(orc).start_coroutine(read_mail());
        commands.send_to_coroutine(&handle, "queued for one");
        commands.entity(orc).send_to_coroutines("queued");
        handle
    });
    assert_eq!(play(&mut app, 1), ["queued", "queued for one", "queued"]);
    app.world_mut().send_to_coroutine(&handle, "for one");
    app.world_mut().entity_mut(orc).send_to_coroutines("direct");
    assert_eq!(play(&mut app, 1), ["direct", "for one", "direct"]);
}

#[test]
fn holds_are_counted_and_apart_from_disabling() {
    let mut app = running_app();
    let orc = app.world_mut().spawn_empty().hold_coroutines().id();
    apply(&mut app, |commands| commands.entity(orc).hold_coroutines().start_coroutine(repeat("beat", Wait::NextFrame)));
    assert_eq!(play(&mut app, 2), ["beat"]);
    app.world_mut().entity_mut(orc).release_coroutines().insert(Disabled).remove::<Disabled>();
    assert_eq!(play(&mut app, 2), SILENCE);
    apply(&mut app, |commands| _ = commands.entity(orc).release_coroutines());
    assert_eq!(play(&mut app, 2), ["beat"; 2]);
}

#[test]
fn a_time_scale_slows_one_entity() {
    let mut app = running_app();
    let slow = spawn_with(&mut app, repeat("slow", Wait::Secs(0.2)));
    let fast = spawn_with(&mut app, repeat("fast", Wait::Secs(0.2)));
    apply(&mut app, |commands| _ = commands.entity(slow).set_coroutine_time_scale(0.5));
    app.world_mut().entity_mut(fast).set_coroutine_time_scale(2.0);
    assert_eq!(play(&mut app, 4), ["slow", "fast", "fast", "fast", "fast", "slow", "fast"]);
}

#[test]
fn a_script_may_despawn_the_entity_that_it_is_being_started_on() {
    #[co::coroutine]
    fn vanish(#[world] world: &mut World) {
        world.despawn(world.coroutine_entity().unwrap());
        yield_!(Wait::Secs(9.0));
    }

    let mut app = running_app();
    let mut entity = app.world_mut().spawn_empty();
    entity.start_coroutine(vanish().finally(say("gone")));
    assert!(entity.is_despawned());
    assert_eq!(play(&mut app, 0), ["gone"]);
}
