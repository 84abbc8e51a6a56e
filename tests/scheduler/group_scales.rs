//! The time scale of a group.

use coroutine_runtime::{ClockError, Error, Wait};

use crate::*;

#[test]
fn it_scales_scaled_time_and_nothing_else() {
    let (sched, mut log) = setup();
    let slow = sched.new_group();
    sched.set_group_time_scale(slow, 0.5).unwrap();
    sched.execute_once(after(Wait::Secs(0.5), "outside"), &mut log);
    let waits = [Wait::Secs(0.5), Wait::Interval(0.25), Wait::RealSecs(0.25), Wait::Frames(10)];
    for (wait, name) in waits.into_iter().zip(["secs", "interval", "real", "frames"]) {
        sched.execute_once_in(slow, after(wait, name), &mut log);
    }
    sched.execute_once_in(slow, co::tween(0.4, |_: &mut Log, _| {}).finally(note("tween")), &mut log);
    run(&sched, 70, &mut log);
    assert_eq!(log, [("frames", 10), ("real", 15), ("outside", 30), ("interval", 30), ("tween", 48), ("secs", 60)]);
}

#[test]
fn waits_in_progress_follow_it_through_zero_and_a_pause() {
    let (sched, mut log) = setup();
    let group = sched.new_group();
    let plain = sched.execute_once_in(group, after(Wait::Secs(1.0), "plain"), &mut log);
    sched.execute_once_in(group, co::race((after(Wait::Secs(1.0), "branch"), Wait::RealSecs(9.0))), &mut log);
    run(&sched, 30, &mut log);
    sched.set_group_time_scale(group, 0.0).unwrap();
    run(&sched, 100, &mut log);
    assert!(matches!(sched.inspect().coroutines[0].remaining[..], [Wait::Secs(left)] if (left - 0.5).abs() < 1e-4));
    sched.pause(plain);
    sched.set_group_time_scale(group, 3.0).unwrap();
    run(&sched, 20, &mut log);
    sched.continue_(plain);
    run(&sched, 20, &mut log);
    assert_eq!(log, [("branch", 140), ("plain", 160)]);
}

#[test]
fn scales_multiply_and_count_from_the_next_frame() {
    #[co::coroutine]
    fn record(#[world] seen: &mut Vec<f32>, #[time] time: Time, wait: Wait) {
        loop {
            yield_!(wait);
            seen.push(time.dt());
        }
    }

    let (sched, mut seen) = (Scheduler::new(), Vec::new());
    let outer = sched.new_group();
    let inner = sched.new_group_in(outer);
    sched.set_fixed_step(0.25).unwrap();
    sched.set_time_scale(0.5).unwrap();
    for wait in [Wait::FixedUpdate, Wait::NextFrame] {
        sched.execute_once_in(inner, record(wait), &mut seen);
    }
    let fixed_passes = sched.begin_frame(1.0);
    sched.set_group_time_scale(outer, 0.5).unwrap();
    sched.set_group_time_scale(inner, 0.25).unwrap();
    (0..fixed_passes).for_each(|_| sched.fixed_update(&mut seen));
    sched.update(&mut seen);
    assert_eq!(std::mem::take(&mut seen), [0.25, 0.25, 0.5]);
    sched.tick(1.0, &mut seen);
    assert_eq!(seen, [0.03125, 0.03125, 0.0625], "there are as many fixed passes as before");
    assert_eq!(sched.group_time(inner).unwrap().elapsed().as_nanos(), 562_500_000);
    assert_eq!(sched.group_time_scale(inner), Some(0.25));
}

#[test]
fn a_scale_that_changes_in_every_frame_does_not_drift() {
    let (sched, mut log) = setup();
    let group = sched.new_group();
    sched.execute_once_in(group, after(Wait::Secs(10.0), "woke"), &mut log);
    for frame in 0..30_100 {
        sched.set_group_time_scale(group, [0.01, 0.03][frame % 2]).unwrap();
        sched.tick(DT, &mut log);
    }
    assert_eq!(log, [("woke", 30_000)]);
}

#[test]
fn a_crowd_of_one_type_may_be_on_many_clocks() {
    #[co::coroutine]
    fn walk(#[world] distances: &mut [f32; 40], #[time] time: Time, who: usize) {
        loop {
            yield_!();
            distances[who] += time.dt();
        }
    }

    let (sched, mut distances) = (Scheduler::new(), [0.0; 40]);
    let groups: [_; 4] = std::array::from_fn(|_| sched.new_group());
    (0..40).for_each(|who| _ = sched.execute_once_in(groups[who % 4], walk(who), &mut distances));
    sched.tick(1.0, &mut distances);
    (0_u8..).zip(groups).for_each(|(scale, group)| sched.set_group_time_scale(group, scale.into()).unwrap());
    sched.tick(1.0, &mut distances);
    assert_eq!(distances, std::array::from_fn(|who| 1.0 + (who % 4) as f32));
}

#[test]
fn extreme_scales_saturate_and_bad_ones_are_refused() {
    let (sched, mut log) = setup();
    let mut group = sched.new_group();
    let outermost = group;
    for _ in 0..20 {
        sched.set_group_time_scale(group, f32::MAX).unwrap();
        group = sched.new_group_in(group);
    }
    sched.execute_once_in(group, after(Wait::Secs(1e6), "woke"), &mut log);
    run(&sched, 1, &mut log);
    assert!(log == [("woke", 1)] && sched.group_time(group).unwrap().dt().is_finite());

    assert_eq!(sched.set_group_time_scale(group, -1.0), Err(Error::Clock(ClockError::TimeScale(-1.0))));
    assert!(sched.set_group_time_scale(group, f32::NAN).is_err() && sched.group_time_scale(group) == Some(1.0));
    sched.remove_group(outermost);
    assert_eq!(sched.set_group_time_scale(group, 1.0), Err(Error::UnknownGroup(group)));
    let reused = sched.new_group();
    assert_eq!((sched.group_time_scale(reused), sched.group_time(reused)), (Some(1.0), Some(sched.time())));
}
