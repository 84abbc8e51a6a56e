//! Rewinding, through the world and on the scheduler alone.

use std::collections::VecDeque;

use bevy_ecs::entity_disabling::Disabled;
use coroutine_runtime::Snapshot;
use coroutine_runtime::save::Registry;

use super::fight::{self, FRAMES, Fighter, Gameplay, Step};
use super::*;

/// The game as one step began.
struct Moment {
    scripts: Snapshot<World>,
    fighters: Vec<(Entity, Fighter, bool)>,
    lines: usize,
}

impl Moment {
    fn of(world: &mut World) -> Self {
        let scripts = world.in_scheduler::<Gameplay>().snapshot_coroutines().unwrap();
        Self { scripts, fighters: fight::fighters(world), lines: world.resource::<Log>().0.len() }
    }

    fn restore(&self, world: &mut World) {
        world.in_scheduler::<Gameplay>().restore_coroutines(&self.scripts).unwrap();
        for (entity, fighter, is_down) in &self.fighters {
            fight::set_fighter(world.entity_mut(*entity), fighter, *is_down);
        }
        world.resource_mut::<Log>().0.truncate(self.lines);
    }
}

/// Goes back up to four steps, checks that they replay the same, and takes one more.
fn rewind_and_step(world: &mut World, mut past: Local<VecDeque<Moment>>) {
    past.push_back(Moment::of(world));
    if past.len() > 5 {
        past.pop_front();
    }
    past[0].restore(world);
    for moment in past.iter() {
        let replayed = Moment::of(world);
        assert_eq!((replayed.scripts.checksum(), &replayed.fighters), (moment.scripts.checksum(), &moment.fighters));
        world.run_schedule(Step);
    }
}

#[test]
fn a_schedule_that_is_rewound_in_every_frame_ends_the_same_and_a_tween_beside_it_runs_once() {
    #[derive(Resource, Default)]
    struct Fade(Vec<f32>);

    let mut app = fight::arena();
    app.init_resource::<Fade>().add_systems(Update, rewind_and_step);
    fight::begin(app.world_mut());
    let (fighter, ..) = fight::fighters(app.world_mut())[0];
    let fade = co::tween(0.4, |world: &mut World, t| world.resource_mut::<Fade>().0.push(t));
    app.world_mut().entity_mut(fighter).start_coroutine(fade);
    assert_eq!(fight::outcome(&mut app, FRAMES), fight::uninterrupted());
    assert_eq!(app.world().resource::<Fade>().0, [0.0, 0.0, 0.25, 0.5, 0.75, 1.0]);
}

type GoBack = Box<dyn Fn()>;

/// Each way to go back, on the scheduler alone, to the moment at which it is called.
const WAYS_BACK: [fn(Coroutines) -> GoBack; 2] = [
    |scheduler| {
        let snapshot = scheduler.snapshot().unwrap();
        Box::new(move || scheduler.restore(&snapshot).unwrap())
    },
    |scheduler| {
        let registry = Registry::new().with(repeat).with(|| repeat("", Wait::NextFrame).finally(say("")));
        let save = scheduler.save(&registry).unwrap();
        Box::new(move || scheduler.load(&save, &registry).unwrap())
    },
];

#[test]
fn a_tie_from_after_the_copy_reaches_no_later_script() {
    for way_back in WAYS_BACK {
        let mut app = running_app();
        let go_back = way_back(coroutines(&app).clone());
        let [hud, door] = [(); 2].map(|()| spawn_with(&mut app, Wait::NextFrame));
        let stale = app.world_mut().start_coroutine(Wait::Secs(9.0));
        app.update();
        go_back();

        let orc = spawn_with(&mut app, repeat("orc", Wait::NextFrame));
        app.world_mut().entity_mut(door).start_coroutine(repeat("door", Wait::NextFrame));
        assert_eq!(app.world_mut().start_coroutine(repeat("quest", Wait::NextFrame)).id(), stale.id());
        app.world_mut().stop_coroutine(&stale);
        app.world_mut().despawn(hud);
        assert_eq!(play(&mut app, 1), ["orc", "door", "quest", "orc", "door", "quest"]);
        app.world_mut().despawn(orc);
        assert_eq!(play(&mut app, 1), ["door", "quest"]);
    }
}

#[test]
fn the_copy_holds_the_ties_and_they_follow_the_world_as_it_is_now() {
    for way_back in WAYS_BACK {
        let mut app = running_app();
        let [orc, elf, imp] = ["orc", "elf", "imp"].map(|line| spawn_with(&mut app, repeat(line, Wait::NextFrame)));
        app.world_mut().entity_mut(imp).insert(Disabled);
        let go_back = way_back(coroutines(&app).clone());
        app.world_mut().entity_mut(orc).clear();
        app.world_mut().entity_mut(elf).insert(Disabled);
        app.world_mut().entity_mut(imp).remove::<Disabled>();
        play(&mut app, 2);
        go_back();
        assert_eq!(play(&mut app, 1), ["orc", "imp"]);
        go_back();
        app.world_mut().despawn(imp);
        app.world_mut().despawn(orc);
        app.world_mut().entity_mut(elf).remove::<Disabled>();
        assert_eq!(play(&mut app, 1), ["elf"]);
    }
}

#[test]
fn a_script_whose_entity_is_gone_is_stopped_and_reported() {
    for way_back in WAYS_BACK {
        let mut app = running_app();
        keep_errors(&mut app);
        let orc = spawn_with(&mut app, repeat("orc", Wait::NextFrame).finally(say("cleanup")));
        let (go_back, snapshot) = (way_back(coroutines(&app).clone()), coroutines(&app).snapshot().unwrap());
        app.world_mut().despawn(orc);
        assert_eq!(app.world_mut().restore_coroutines(&snapshot), Err(CoroutineError::Unmapped(orc)));
        play(&mut app, 0);
        go_back();
        assert_eq!(play(&mut app, 2), ["cleanup"]);
        assert_eq!(only_error().downcast_ref(), Some(&CoroutineError::Unmapped(orc)));
    }
}

#[test]
fn a_snapshot_goes_to_another_app_only_with_a_map() {
    let [mut first, mut second] = [(); 2].map(|()| running_app());
    let old = spawn_with(&mut first, repeat("orc", Wait::NextFrame));
    let snapshot = first.world_mut().snapshot_coroutines().unwrap();
    let [stranger, orc] = [(); 2].map(|()| second.world_mut().spawn_empty().id());
    assert_eq!((stranger, coroutines(&second).restore(&snapshot)), (old, Err(co::Error::Unmapped)));
    let world = second.world_mut();
    assert_eq!(world.restore_coroutines(&snapshot), Err(co::Error::Unmapped.into()));
    assert_eq!(world.restore_coroutines_mapped(&snapshot, &[].into()), Err(CoroutineError::Unmapped(old)));
    world.restore_coroutines_mapped(&snapshot, &[(old, orc)].into()).unwrap();
    second.world_mut().despawn(stranger);
    assert_eq!(play(&mut second, 1), ["orc"]);
    second.world_mut().despawn(orc);
    assert_eq!(play(&mut second, 1), SILENCE);
}

#[derive(EntityEvent, Clone)]
struct Poke(Entity);

#[test]
fn a_script_of_an_entity_that_is_spawned_again_hears_its_events() {
    #[co::coroutine(clone)]
    fn flinch(#[world] world: &mut World) {
        loop {
            yield_!(next_trigger_on::<Poke>(world.coroutine_entity().unwrap()));
            log(world, "ouch");
        }
    }

    let mut app = running_app();
    let (old, world) = (spawn_with(&mut app, flinch()), app.world_mut());
    world.trigger(Poke(old));
    let snapshot = world.snapshot_coroutines().unwrap();
    world.despawn(old);
    let new = world.spawn_empty().id();
    world.restore_coroutines_mapped(&snapshot, &[(old, new)].into()).unwrap();
    (0..2).for_each(|_| world.trigger(Poke(new)));
    assert_eq!(play(&mut app, 2), ["ouch"; 3]);
}

#[test]
fn the_first_wait_on_a_type_of_event_is_like_its_replay() {
    #[co::coroutine(clone)]
    fn poke(#[world] world: &mut World, target: Entity) {
        world.commands().trigger(Poke(target));
    }

    #[co::coroutine(clone)]
    fn ask(#[world] world: &mut World, target: Entity) {
        yield_!(poke(target));
        let early = yield_!(co::timeout(Wait::Frames(2), next_trigger::<Poke>())).is_ok();
        yield_!(co::all((next_trigger::<Poke>(), poke(target))));
        log(world, format!("heard, early: {early}"));
    }

    let mut app = running_app();
    let target = app.world_mut().spawn_empty().id();
    coroutines(&app).spawn(ask(target));
    let snapshot = app.world_mut().snapshot_coroutines().unwrap();
    for _ in 0..2 {
        assert_eq!(play(&mut app, 5), ["heard, early: false"]);
        app.world_mut().restore_coroutines(&snapshot).unwrap();
    }
}

#[test]
fn a_command_that_a_script_queues_can_take_a_snapshot() {
    #[co::coroutine(clone)]
    fn checkpoint(#[world] world: &mut World) {
        world.commands().queue(|world: &mut World| {
            let line = format!("{:?}", world.non_send::<Coroutines>().snapshot().map(drop));
            log(world, line);
        });
        yield_!();
    }

    let mut app = running_app();
    coroutines(&app).spawn(checkpoint());
    assert_eq!(play(&mut app, 1), ["Ok(())"]);
}

#[test]
fn a_snapshot_from_a_pause_loses_no_frame() {
    let mut app = running_app();
    app.configure_sets(Update, CoroutineSystems.run_if(not(any_with_component::<Name>)));
    app.world_mut().start_coroutine(repeat("beat", Wait::Frames(3)));
    let menu = app.world_mut().spawn(Name::new("pause menu")).id();
    play(&mut app, 5);
    let snapshot = app.world_mut().snapshot_coroutines().unwrap();
    app.world_mut().despawn(menu);
    for _ in 0..2 {
        assert_eq!(play(&mut app, 2), SILENCE);
        assert_eq!(play(&mut app, 2), ["beat"]);
        app.world_mut().restore_coroutines(&snapshot).unwrap();
    }
}
