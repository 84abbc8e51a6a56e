use std::time::Duration;

use coroutine_runtime::{self as co, ClockError, Error, Scheduler, Time, Wait};

use crate::*;

#[test]
fn the_time_scale_slows_all_but_real_time_and_frames() {
    let (sched, mut log) = setup();
    sched.set_time_scale(0.5).unwrap();
    for (wait, name) in [(Wait::Secs(1.0), "secs"), (Wait::RealSecs(1.0), "real"), (Wait::Frames(10), "frames")] {
        sched.execute_once(after(wait, name), &mut log);
    }
    run(&sched, 200, &mut log);
    assert_eq!(log, [("frames", 10), ("real", 60), ("secs", 120)]);
    assert_eq!((sched.time().dt(), sched.time().real_dt()), (DT / 2.0, DT));
}

#[test]
fn at_scale_zero_only_frames_and_real_time_go_on() {
    let (sched, mut log) = setup();
    sched.set_time_scale(0.0).unwrap();
    for wait in [Wait::Secs(1e-6), Wait::Interval(1e-6), Wait::FixedUpdate] {
        sched.execute_once(after(wait, "scaled"), &mut log);
    }
    sched.execute_once(after(Wait::NextFrame, "frame"), &mut log);
    run(&sched, 100, &mut log);
    assert_eq!(log, [("frame", 1)]);
}

#[test]
fn deep_slow_motion_is_still_exact() {
    let (sched, mut log) = setup();
    sched.set_time_scale(1.0 / 1024.0).unwrap();
    sched.execute_once(after(Wait::Secs(DT), "done"), &mut log);
    run(&sched, 1100, &mut log);
    assert_eq!(frames(&log), [1024]);
}

#[test]
fn five_minutes_of_short_frames_are_five_minutes() {
    let (sched, mut log) = setup();
    sched.execute_once(after(Wait::Secs(300.0), "done"), &mut log);
    (0..300 * 144).for_each(|_| sched.tick(1.0f32 / 144.0, &mut log));
    assert_eq!(frames(&log), [300 * 144]);
}

#[test]
fn waits_are_as_exact_after_a_year() {
    let (sched, mut log) = setup();
    sched.tick(Duration::from_secs(365 * 86_400), &mut log);
    sched.execute_once(after(Wait::Secs(0.05), "done"), &mut log);
    run(&sched, 5, &mut log);
    assert_eq!(frames(&log), [4]);
}

#[co::coroutine]
fn fixed_steps(#[world] steps: &mut Vec<f32>, #[time] time: Time) {
    loop {
        yield_!(Wait::FixedUpdate);
        steps.push(time.dt());
    }
}

#[test]
fn fixed_passes_keep_step_with_the_clock() {
    for hertz in [30, 50, 60, 144] {
        let (sched, mut steps) = (Scheduler::new(), Vec::new());
        sched.execute_once(fixed_steps(), &mut steps);
        (0..10 * hertz).for_each(|_| sched.tick(1.0 / f64::from(hertz), &mut steps));
        assert_eq!(steps, [0.02; 500], "at {hertz} Hz");
    }
}

#[test]
fn a_long_frame_drops_the_fixed_passes_beyond_the_limit() {
    let sched = Scheduler::<()>::new();
    assert_eq!([10.0, 0.02].map(|dt| sched.begin_frame(dt)), [16, 1]);
    sched.set_fixed_step(Duration::from_millis(100)).unwrap();
    sched.set_max_fixed_steps(3);
    assert_eq!([0.25, 0.05, 1.0].map(|dt| sched.begin_frame(dt)), [2, 1, 3]);
}

#[test]
fn an_engine_may_supply_both_deltas() {
    let sched = Scheduler::new();
    sched.tick_apart(0.25, Duration::from_secs(1), &mut ());
    assert_eq!((sched.time().elapsed().as_millis(), sched.time().real_elapsed().as_millis()), (250, 1000));
}

#[test]
fn a_negative_dt_counts_as_zero() {
    let sched = Scheduler::new();
    sched.tick(-1.0, &mut ());
    assert_eq!((sched.time().frame(), sched.time().dt(), sched.time().elapsed()), (1, 0.0, Duration::ZERO));
}

#[test]
fn a_dt_that_is_not_finite_panics_before_anything_changes() {
    let (sched, mut log) = setup();
    sched.execute_once(after(Wait::NextFrame, "ran"), &mut log);
    for (dt, text) in [(f32::NAN, "NaN"), (f32::INFINITY, "inf"), (f32::NEG_INFINITY, "-inf")] {
        assert!(panic_message(|| sched.tick(dt, &mut log)).ends_with(text));
    }
    assert_eq!(sched.time(), Time::new());
    run(&sched, 1, &mut log);
    assert_eq!(log, [("ran", 1)]);
}

#[test]
fn bad_settings_are_refused_by_value() {
    let sched = Scheduler::<()>::new();
    assert_eq!(sched.set_time_scale(-1.0), Err(Error::Clock(ClockError::TimeScale(-1.0))));
    assert!(sched.set_time_scale(f32::NAN).unwrap_err().to_string().contains("NaN"));
    assert!(sched.set_time_scale(f32::INFINITY).is_err());
    assert_eq!(sched.set_fixed_step(0.0), Err(Error::Clock(ClockError::FixedStep(0.0))));
    assert_eq!((sched.time_scale(), sched.begin_frame(0.02)), (1.0, 1));
}
