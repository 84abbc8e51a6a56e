//! Change detection inside a script.

use super::*;

#[derive(Resource, Default)]
struct Score(u32);

fn scored_app() -> App {
    let mut app = running_app();
    app.init_resource::<Score>().update();
    app
}

fn add_a_point(world: &mut World) {
    world.resource_mut::<Score>().0 += 1;
}

#[co::coroutine(clone)]
fn watch(#[world] world: &mut World, wait: Wait) {
    loop {
        yield_!(wait);
        if world.is_resource_changed::<Score>() {
            log(world, "changed");
        }
    }
}

#[co::coroutine]
fn score(#[world] world: &mut World, by_command: bool) {
    yield_!(Wait::Frames(3));
    if by_command { world.commands().queue(add_a_point) } else { add_a_point(world) }
}

#[test]
fn a_change_is_seen_once_whatever_the_order_of_the_scripts() {
    for by_command in [false, true] {
        let mut app = scored_app();
        app.world_mut().start_coroutine(watch(Wait::NextFrame));
        app.world_mut().start_coroutine(score(by_command));
        app.world_mut().start_coroutine(watch(Wait::NextFrame));
        coroutines(&app).spawn(watch(Wait::EndOfFrame));
        assert_eq!(play(&mut app, 10), ["changed"; 3]);
    }
}

#[test]
fn a_sleeper_sees_what_changed_while_it_slept() {
    let mut app = scored_app();
    app.world_mut().start_coroutine(watch(Wait::Secs(0.5)));
    assert_eq!(play(&mut app, 7), SILENCE);
    add_a_point(app.world_mut());
    assert_eq!(play(&mut app, 20), ["changed"]);
}

#[test]
fn a_script_does_not_see_its_own_change_and_a_system_does() {
    #[co::coroutine]
    fn meddle(#[world] world: &mut World) {
        world.start_coroutine(Wait::NextFrame);
        add_a_point(world);
        yield_!(watch(Wait::NextFrame));
    }

    let mut app = scored_app();
    app.add_systems(PreUpdate, (|world: &mut World| log(world, "system")).run_if(resource_changed::<Score>));
    play(&mut app, 1);
    coroutines(&app).spawn(meddle());
    assert_eq!(play(&mut app, 5), ["system"]);
}

#[test]
fn a_query_filters_by_the_last_run_of_its_script() {
    #[derive(Component)]
    struct Enemy;

    #[co::coroutine]
    fn count_arrivals(#[world] world: &mut World) {
        loop {
            yield_!(Wait::Frames(3));
            let count = world.query_filtered::<(), Added<Enemy>>().iter(world).count();
            log(world, count.to_string());
        }
    }

    let mut app = running_app();
    app.world_mut().spawn(Enemy);
    app.world_mut().start_coroutine(count_arrivals());
    for _ in 0..2 {
        app.world_mut().spawn(Enemy);
        app.update();
    }
    assert_eq!(play(&mut app, 4), ["2", "0"]);
}

#[test]
fn a_snapshot_holds_when_each_script_last_ran() {
    for is_changed in [false, true] {
        let mut app = scored_app();
        app.world_mut().start_coroutine(watch(Wait::Frames(3)));
        is_changed.then(|| add_a_point(app.world_mut()));
        let snapshot = app.world_mut().snapshot_coroutines().unwrap();
        let first = play(&mut app, 4);
        app.world_mut().restore_coroutines(&snapshot).unwrap();
        assert_eq!((first.len(), play(&mut app, 4)), (is_changed.into(), first));
    }
}
