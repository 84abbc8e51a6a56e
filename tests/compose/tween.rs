use std::f32::consts::PI;

use coroutine_runtime::Wait::FixedUpdate;
use coroutine_runtime::{self as co, Scheduler};

use crate::stage::*;

fn record(game: &mut Game, progress: f32) {
    game.values.push(progress);
}

/// The values that have been recorded, in hundredths.
fn percents(stage: &Stage) -> Vec<i32> {
    stage.game.values.iter().map(|value| (value * 100.0).round() as i32).collect()
}

#[test]
fn goes_from_zero_to_exactly_one() {
    let mut stage = Stage::new();
    stage.play(co::tween(0.25, record));
    assert_eq!(stage.run(9), "()@3");
    assert_eq!(percents(&stage), [0, 40, 80, 100]);
    assert_eq!((stage.game.values[0], stage.game.values[3]), (0.0, 1.0));
}

#[test]
fn a_whole_number_of_frames_takes_exactly_that_many() {
    for (rate, frames) in [30_u16, 60, 144, 240].into_iter().flat_map(|rate| (1..=120_u16).map(move |n| (rate, n))) {
        let (sched, mut game) = (Scheduler::new(), Game::default());
        sched.execute_once(co::tween(f32::from(frames) / f32::from(rate), record), &mut game);
        (0..frames + 2).for_each(|_| sched.tick(1.0 / f32::from(rate), &mut game));
        assert_eq!((game.values.len(), game.values.last()), (usize::from(frames) + 1, Some(&1.0)), "at {rate} Hz");
    }
}

#[test]
fn a_zero_or_negative_duration_jumps_to_one_at_once() {
    let mut stage = Stage::new();
    stage.play(co::tween(0.0, record));
    stage.play(co::tween(-1.0, record));
    assert_eq!(logged(), "()@0, ()@0");
    assert_eq!(stage.game.values, [1.0, 1.0]);
}

#[test]
fn a_nan_duration_fails() {
    let mut stage = Stage::new();
    stage.play(co::tween(f32::NAN, record));
    stage.assert_failed_with("NaN");
    assert!(stage.game.values.is_empty());
}

#[test]
fn easing_shapes_the_middle_and_may_overshoot() {
    let mut stage = Stage::new();
    let gain = 1.5;
    stage.play(co::tween(0.4, record).ease(move |t| gain * (t * PI / 2.0).sin()));
    stage.run(9);
    assert_eq!(percents(&stage), [0, 57, 106, 139, 100]);
}

#[test]
fn follows_the_time_scale_unless_it_counts_real_time() {
    let mut stage = Stage::new();
    stage.sched.set_time_scale(0.5).unwrap();
    stage.play(co::tween(0.1, record));
    assert_eq!(stage.run(2), "()@2");
    stage.sched.set_time_scale(0.0).unwrap();
    stage.play(co::tween(0.4, record).real_time());
    assert_eq!(stage.run(9), "()@6");
    assert_eq!(percents(&stage), [0, 50, 100, 0, 25, 50, 75, 100]);
}

#[test]
fn stands_still_during_a_pause() {
    for tween in [co::tween(0.4, record), co::tween(0.4, record).real_time()] {
        let mut stage = Stage::new();
        let id = stage.play(co::timeout(9.0, tween));
        stage.run(1);
        stage.sched.pause(id);
        stage.run(10);
        stage.sched.continue_(id);
        assert_eq!(stage.run(9), "Ok(())@14");
        assert_eq!(percents(&stage), [0, 25, 50, 75, 100]);
    }
}

#[test]
fn steps_once_a_frame_beside_a_busier_branch_and_stays_where_it_lost() {
    let mut stage = Stage::new();
    stage.play(co::race((co::tween(1.0, record), repeat(11, FixedUpdate, "fixed"))));
    stage.run(9);
    assert_eq!(percents(&stage), [0, 10, 20]);
}

#[test]
fn a_stop_or_a_panic_ends_it() {
    let mut stage = Stage::new();
    let id = stage.play(co::tween(1.0, record).finally(note("stopped")));
    stage.play(co::tween(1.0, |_, t| assert!(t < 0.25, "boom")).finally(note("failed")));
    stage.run(1);
    stage.sched.stop(id);
    assert_eq!(stage.run(9), "stopped, failed");
    assert_eq!(percents(&stage), [0, 10]);
    stage.assert_failed_with("boom");
}
