use bevy_ecs::entity_disabling::Disabled;
use coroutine_runtime::Script;

use super::*;

fn tie(app: &mut App, entity: Entity, call: impl Script<World> + Send) -> CoroutineHandle {
    apply(app, |commands| commands.entity(entity).start_coroutine(call))
}

/// An entity whose script has just logged "beat", and will again after each `wait`.
fn beating(app: &mut App, wait: Wait) -> Entity {
    let entity = app.world_mut().spawn_empty().id();
    tie(app, entity, repeat("beat", wait).finally(say("cleanup")));
    assert_eq!(play(app, 0), ["beat"]);
    entity
}

#[test]
fn despawning_stops_its_scripts_and_no_others() {
    let mut app = running_app();
    let (entity, _other) = (beating(&mut app, Wait::NextFrame), beating(&mut app, Wait::NextFrame));
    app.world_mut().despawn(entity);
    assert_eq!(play(&mut app, 0), ["cleanup"]);
    assert_eq!(play(&mut app, 2), ["beat"; 2]);
    assert_eq!(coroutines(&app).len(), 1);
}

#[test]
fn despawning_a_parent_stops_the_scripts_of_a_disabled_child() {
    let mut app = running_app();
    let (parent, child) = (app.world_mut().spawn_empty().id(), beating(&mut app, Wait::NextFrame));
    app.world_mut().entity_mut(child).insert((ChildOf(parent), Disabled));
    apply(&mut app, |commands| commands.entity(parent).despawn());
    assert_eq!(play(&mut app, 2), ["cleanup"]);
    assert!(coroutines(&app).is_empty());
}

#[co::coroutine]
fn explode(#[world] world: &mut World, me: Entity, fuse: u32) {
    for _ in 0..fuse {
        yield_!();
    }
    world.despawn(me);
    log(world, "boom");
    yield_!();
    log(world, "ghost");
}

#[test]
fn a_script_that_despawns_its_entity_ends_at_its_next_yield() {
    for fuse in [0, 1] {
        let mut app = running_app();
        let entity = beating(&mut app, Wait::Secs(10.0));
        tie(&mut app, entity, explode(entity, fuse).finally(say("swept")));
        assert_eq!(play(&mut app, 3), ["cleanup", "boom", "swept"]);
        assert!(coroutines(&app).is_empty());
    }
}

#[test]
fn a_script_for_an_entity_that_is_gone_never_begins() {
    let mut app = running_app();
    let entity = app.world_mut().spawn_empty().id();
    let handle = apply(&mut app, |commands| {
        commands.entity(entity).despawn();
        commands.entity(entity).stop_coroutines().start_coroutine(say("started"))
    });
    assert_eq!(play(&mut app, 2), SILENCE);
    assert_eq!(handle.id(), None);
}

#[test]
fn one_script_of_an_entity_stops_or_all_do() {
    let mut app = running_app();
    let entity = beating(&mut app, Wait::NextFrame);
    let hum = tie(&mut app, entity, repeat("hum", Wait::NextFrame));
    apply(&mut app, |commands| commands.stop_coroutine(&hum));
    assert_eq!(play(&mut app, 1), ["hum", "beat"]);
    apply(&mut app, |commands| commands.entity(entity).stop_coroutines().start_coroutine(say("again")));
    assert_eq!(play(&mut app, 2), ["cleanup", "again"]);
}

#[test]
fn a_wait_keeps_what_it_had_left_while_disabled() {
    let mut app = running_app();
    let entity = beating(&mut app, Wait::Secs(0.5));
    assert_eq!(play(&mut app, 2), SILENCE);
    app.world_mut().entity_mut(entity).insert(Disabled);
    assert_eq!(play(&mut app, 20), SILENCE);
    app.world_mut().entity_mut(entity).remove::<Disabled>();
    assert_eq!(play(&mut app, 2), SILENCE);
    assert_eq!(play(&mut app, 1), ["beat"]);
}

#[test]
fn a_script_for_a_disabled_entity_begins_once_that_is_enabled() {
    let mut app = running_app();
    let entity = app.world_mut().spawn(Disabled).id();
    tie(&mut app, entity, say("awake"));
    assert_eq!(play(&mut app, 3), SILENCE);
    apply(&mut app, |commands| _ = commands.entity(entity).remove::<Disabled>());
    assert_eq!(play(&mut app, 1), ["awake"]);
}

#[test]
fn a_script_that_disables_its_entity_pauses_at_its_next_yield() {
    #[co::coroutine]
    fn doze(#[world] world: &mut World, me: Entity) {
        world.entity_mut(me).insert(Disabled);
        yield_!();
        log(world, "awake");
    }

    let mut app = running_app();
    let entity = app.world_mut().spawn_empty().id();
    tie(&mut app, entity, doze(entity));
    assert_eq!(play(&mut app, 3), SILENCE);
    app.world_mut().entity_mut(entity).remove::<Disabled>();
    assert_eq!(play(&mut app, 1), ["awake"]);
}

#[test]
fn every_disabling_component_must_go_before_scripts_continue() {
    #[derive(Component)]
    struct Pooled;

    let mut app = running_app();
    app.register_disabling_component::<Pooled>();
    let entity = beating(&mut app, Wait::NextFrame);
    app.world_mut().entity_mut(entity).insert(Pooled);
    assert_eq!(play(&mut app, 2), SILENCE);
    app.world_mut().entity_mut(entity).insert(Disabled).remove::<Pooled>();
    assert_eq!(play(&mut app, 2), SILENCE);
    app.world_mut().entity_mut(entity).insert(Pooled).remove::<(Disabled, Pooled)>();
    assert_eq!(play(&mut app, 1), ["beat"]);
}

#[test]
fn enabling_does_not_lift_a_pause_by_id() {
    let mut app = running_app();
    let entity = app.world_mut().spawn_empty().id();
    let id = tie(&mut app, entity, repeat("beat", Wait::NextFrame)).id().unwrap();
    coroutines(&app).pause(id);
    app.world_mut().entity_mut(entity).insert(Disabled).remove::<Disabled>();
    assert_eq!(play(&mut app, 3), ["beat"]);
}

#[test]
fn scripts_stay_with_the_original_of_a_clone_until_it_is_cleared() {
    let mut app = running_app();
    let entity = beating(&mut app, Wait::NextFrame);
    let clone = app.world_mut().entity_mut(entity).clone_and_spawn();
    app.world_mut().despawn(clone);
    assert_eq!(play(&mut app, 1), ["beat"]);
    app.world_mut().entity_mut(entity).clear();
    assert_eq!(play(&mut app, 1), ["cleanup"]);
}

#[test]
fn disabling_still_pauses_after_every_entity_was_despawned() {
    let mut app = running_app();
    for despawn_every_entity in WAYS_TO_CLEAR.repeat(2) {
        let entity = beating(&mut app, Wait::NextFrame);
        app.world_mut().entity_mut(entity).insert(Disabled);
        assert_eq!(play(&mut app, 2), SILENCE);
        app.world_mut().entity_mut(entity).remove::<Disabled>();
        assert_eq!(play(&mut app, 1), ["beat"]);
        despawn_every_entity(app.world_mut());
        assert_eq!(play(&mut app, 1), ["cleanup"]);
    }
}

#[co::coroutine]
fn whose(#[world] world: &mut World) {
    log(world, format!("{:?}", world.coroutine_entity()));
}

#[test]
fn a_script_knows_its_entity_in_children_and_cleanups() {
    #[co::coroutine]
    fn busy(#[world] world: &mut World) {
        world.start_coroutine(whose());
        yield_!(whose());
        yield_!(Wait::Secs(9.0));
    }

    let mut app = running_app();
    let parent = spawn_with(&mut app, busy().finally(whose()));
    let child = spawn_with(&mut app, busy().finally(whose()));
    let [of_parent, of_child] = [parent, child].map(|entity| format!("{:?}", Some(entity)));
    assert_eq!(play(&mut app, 1), ["None", &of_parent, "None", &of_child]);
    assert_eq!(app.world().coroutine_entity(), None);
    app.world_mut().entity_mut(parent).add_child(child);
    app.world_mut().despawn(parent);
    let mut cleanups = play(&mut app, 0);
    cleanups.sort_by_key(|line| *line == of_child);
    assert_eq!(cleanups, [of_parent, of_child]);
}

#[test]
fn a_sibling_outlasts_its_starter_but_not_the_entity() {
    #[co::coroutine]
    fn ignite(#[world] world: &mut World) {
        world.start_sibling_coroutine(repeat("burn", Wait::NextFrame).finally(say("out")));
    }

    let mut app = running_app();
    let torch = spawn_with(&mut app, ignite());
    assert_eq!(play(&mut app, 1), ["burn"; 2]);
    app.world_mut().despawn(torch);
    assert_eq!(play(&mut app, 1), ["out"]);
}

#[test]
fn an_entity_whose_group_was_removed_by_id_can_have_scripts_again() {
    let mut app = running_app();
    let entity = app.world_mut().spawn_empty().id();
    let id = tie(&mut app, entity, Wait::Secs(9.0)).id().unwrap();
    coroutines(&app).remove_group(coroutines(&app).group_of(id).unwrap());
    tie(&mut app, entity, repeat("beat", Wait::NextFrame));
    app.world_mut().despawn(entity);
    assert_eq!(play(&mut app, 2), ["beat"]);
}

#[test]
fn despawn_all_does_not_trigger_an_observer_that_it_has_despawned() {
    let mut app = running_app();
    beating(&mut app, Wait::NextFrame);
    app.world_mut().spawn((Name::new("pooled"), Disabled));
    app.world_mut().despawn_all::<(Without<IsResource>, Allow<Disabled>)>();
    assert_eq!(play(&mut app, 1), ["cleanup"]);
}
