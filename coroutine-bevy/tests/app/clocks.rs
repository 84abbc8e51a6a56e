use bevy_time::{Fixed, Time, Virtual};

use super::*;

/// Starts a script that logs `line` after each `wait`.
fn every(app: &mut App, wait: Wait, line: &'static str) {
    apply(app, |commands| commands.start_coroutine(repeat(line, wait)));
    assert_eq!(play(app, 0), [line]);
}

fn virtual_time(app: &mut App) -> Mut<'_, Time<Virtual>> {
    app.world_mut().resource_mut()
}

#[test]
fn a_paused_virtual_clock_holds_scaled_waits_and_fixed_steps_only() {
    let mut app = running_app();
    app.insert_resource(Time::<Fixed>::from_duration(2 * FRAME));
    every(&mut app, Wait::Secs(0.2), "scaled");
    every(&mut app, Wait::FixedUpdate, "fixed");
    every(&mut app, Wait::RealSecs(0.4), "real");
    every(&mut app, Wait::Frames(5), "frames");
    virtual_time(&mut app).pause();
    assert_eq!(play(&mut app, 5), ["real", "frames"]);
    virtual_time(&mut app).unpause();
    assert_eq!(play(&mut app, 1), SILENCE);
    assert_eq!(play(&mut app, 1), ["fixed", "scaled"]);
}

#[test]
fn the_clocks_keep_step_with_bevys_through_slow_motion_and_a_hitch() {
    let mut app = running_app();
    every(&mut app, Wait::Secs(0.2), "scaled");
    virtual_time(&mut app).set_relative_speed(0.5);
    assert_eq!(play(&mut app, 3), SILENCE);
    assert_eq!(play(&mut app, 1), ["scaled"]);

    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(5))).update();
    let time = coroutines(&app).time();
    assert_eq!(time.elapsed(), virtual_time(&mut app).elapsed());
    assert_eq!((time.dt(), time.real_dt()), (0.25, 5.0));
}

#[test]
fn there_is_a_fixed_pass_for_each_of_bevys_steps() {
    #[co::coroutine]
    fn physics(#[world] world: &mut World, #[time] time: co::Time) {
        loop {
            yield_!(Wait::FixedUpdate);
            log(world, format!("{:.3}", time.dt()));
        }
    }

    let mut app = running_app();
    app.insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(40)));
    apply(&mut app, |commands| commands.start_coroutine(physics()));
    assert_eq!(play(&mut app, 1), ["0.040"; 2]);
    assert_eq!(play(&mut app, 1), ["0.040"; 3]);
    // More than the scheduler's own limit for a frame.
    app.world_mut().resource_mut::<Time<Fixed>>().set_timestep(Duration::from_millis(4));
    assert_eq!(play(&mut app, 1), ["0.004"; 25]);
}

#[test]
fn the_passes_fall_between_bevys_schedules() {
    let mut app = running_app();
    app.insert_resource(Time::<Fixed>::from_duration(FRAME))
        .add_systems(PreUpdate, |world: &mut World| log(world, "PreUpdate"))
        .add_systems(FixedPostUpdate, |world: &mut World| log(world, "FixedPostUpdate"))
        .add_systems(PostUpdate, |world: &mut World| log(world, "PostUpdate"));
    every(&mut app, Wait::EndOfFrame, "end");
    every(&mut app, Wait::NextFrame, "update");
    every(&mut app, Wait::FixedUpdate, "fixed");
    assert_eq!(play(&mut app, 1), ["PreUpdate", "fixed", "FixedPostUpdate", "update", "PostUpdate", "end"]);
}

#[derive(Resource)]
struct Playing;

#[test]
fn a_run_condition_on_the_set_pauses_its_waits() {
    for in_every_schedule in [false, true] {
        let mut app = running_app();
        let set = || CoroutineSystems.run_if(resource_exists::<Playing>);
        app.insert_resource(Time::<Fixed>::from_duration(FRAME)).insert_resource(Playing).configure_sets(Update, set());
        if in_every_schedule {
            app.configure_sets(First, set()).configure_sets(FixedUpdate, set()).configure_sets(Last, set());
        }
        every(&mut app, Wait::Secs(0.5), "scaled");
        every(&mut app, Wait::RealSecs(0.5), "real");
        every(&mut app, Wait::Frames(5), "frames");
        assert_eq!(play(&mut app, 2), SILENCE);
        every(&mut app, Wait::FixedUpdate, "fixed");
        every(&mut app, Wait::EndOfFrame, "end");

        app.world_mut().remove_resource::<Playing>();
        assert_eq!(play(&mut app, 30), ["fixed", "end"].repeat(if in_every_schedule { 0 } else { 30 }));
        app.insert_resource(Playing);
        assert_eq!(play(&mut app, 2), ["fixed", "end"].repeat(2));
        assert_eq!(play(&mut app, 1), ["fixed", "scaled", "real", "frames", "end"]);
    }
}
