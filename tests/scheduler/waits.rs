use std::time::Duration;

use coroutine_runtime::{self as co, Order, Scheduler, Status, Wait};

use crate::*;

fn frames_taken(wait: Wait, dt: f32) -> u64 {
    let (sched, mut log) = setup();
    sched.execute_once(after(wait, "done"), &mut log);
    while log.is_empty() {
        sched.tick(dt, &mut log);
    }
    log[0].1
}

#[test]
fn a_whole_number_of_frames_takes_exactly_that_many() {
    #[co::coroutine]
    fn check(#[time] time: Time, hertz: u32, count: u32) {
        yield_!(Wait::Secs(count as f32 / hertz as f32));
        assert_eq!(time.frame(), u64::from(count), "at {hertz} Hz");
    }

    for hertz in [30, 50, 60, 75, 90, 120, 144, 165, 240] {
        let sched = Scheduler::new();
        (1..=60 * hertz).for_each(|count| _ = sched.execute_once(check(hertz, count), &mut ()));
        (0..60 * hertz).for_each(|_| sched.tick(1.0 / hertz as f32, &mut ()));
        assert!(sched.is_empty());
    }
}

#[test]
fn zero_and_negative_waits_are_the_next_frame() {
    for wait in
        [Wait::Frames(0), Wait::Secs(0.0), Wait::Secs(-1.0), Wait::RealSecs(f32::NEG_INFINITY), Wait::Interval(0.0)]
    {
        assert_eq!(frames_taken(wait, 0.0), 1, "{wait:?}");
    }
}

#[test]
fn frames_are_counted_beyond_one_turn_of_the_wheel() {
    for count in [1, 2, 511, 512, 513, 2000] {
        assert_eq!(frames_taken(Wait::Frames(count), DT), u64::from(count));
    }
}

#[test]
fn an_infinite_wait_is_for_ever() {
    let (sched, mut log) = setup();
    let id = sched.execute_once(after(Wait::Secs(f32::INFINITY), "never"), &mut log);
    (0..3).for_each(|_| sched.tick(f32::MAX, &mut log));
    assert_eq!(sched.status(id), Some(Status::Running));
}

#[test]
fn a_duration_keeps_precision_that_an_f32_lacks() {
    let sched = Scheduler::new();
    let year = Duration::from_secs(365 * 86_400);
    sched.execute_once(year + Duration::from_millis(20), &mut ());
    sched.tick(year + Duration::from_millis(10), &mut ());
    assert_eq!(sched.len(), 1);
    sched.tick(Duration::from_millis(10), &mut ());
    assert!(sched.is_empty());
}

#[test]
fn a_loop_on_a_long_wait_survives_a_longer_frame() {
    for (wait, expected) in [(Wait::Secs(5.0), vec![1]), (Wait::Interval(5.0), vec![1, 2])] {
        let (sched, mut log) = setup();
        sched.execute_once(every(wait, "beat"), &mut log);
        sched.tick(60.0, &mut log);
        run(&sched, 100, &mut log);
        assert_eq!(frames(&log), expected, "{wait:?}");
    }
}

#[test]
fn an_interval_does_not_drift() {
    let (sched, mut log) = setup();
    sched.execute_once(every(Wait::Interval(0.11), "beat"), &mut log);
    run(&sched, 60 * 330, &mut log);
    assert_eq!(log.len(), 3000);
}

#[test]
fn an_interval_of_whole_frames_never_slips() {
    for hertz in [30u16, 60, 90, 144] {
        let (sched, mut log) = setup();
        sched.execute_once(every(Wait::Interval(3.0 / f32::from(hertz)), "beat"), &mut log);
        (0..9000).for_each(|_| sched.tick(1.0 / f64::from(hertz), &mut log));
        assert_eq!(frames(&log), (1..=3000).map(|beat| 3 * beat).collect::<Vec<_>>());
    }
}

#[test]
fn the_next_frame_is_one_frame_on_from_every_pass() {
    #[co::coroutine]
    fn hop(#[world] _: &mut Log, from: Wait) {
        yield_!(after(from, "from"));
        yield_!(after(Wait::NextFrame, "to"));
    }

    for from in [Wait::FixedUpdate, Wait::NextFrame, Wait::EndOfFrame] {
        let (sched, mut log) = setup();
        sched.execute_once(hop(from), &mut log);
        (0..3).for_each(|_| sched.tick(0.05, &mut log));
        assert_eq!(frames(&log), [1, 2], "{from:?}");
    }
}

#[test]
fn a_frame_is_fixed_passes_then_update_then_its_end() {
    let (sched, mut log) = setup();
    for (wait, name) in [(Wait::EndOfFrame, "end"), (Wait::NextFrame, "update"), (Wait::FixedUpdate, "fixed")] {
        sched.execute_once(every(wait, name), &mut log);
    }
    sched.tick(0.04, &mut log);
    assert_eq!(names(&log), ["fixed", "fixed", "update", "end"]);

    log.clear();
    assert_eq!(sched.begin_frame(0.06), 3);
    sched.fixed_update(&mut log);
    sched.update(&mut log);
    sched.update(&mut log);
    sched.end_of_frame(&mut log);
    assert_eq!(log, [("fixed", 2), ("update", 2), ("end", 2)]);
}

#[test]
fn those_due_together_run_in_the_chosen_order() {
    for (order, expected) in [(Order::ByStart, ["a", "b", "c", "d"]), (Order::ByType, ["a", "c", "b", "d"])] {
        let (sched, mut log) = (Scheduler::builder().order(order).build(), Log::new());
        // Registering is not starting, so this does not put its type first.
        sched.register(every(Wait::NextFrame, "idle"), false, &mut log);
        sched.execute_once(after(Wait::Secs(0.9), "a"), &mut log);
        sched.execute_once(every(Wait::NextFrame, "b"), &mut log);
        sched.execute_once(after(Wait::RealSecs(0.1), "c"), &mut log);
        sched.execute_once(every(Wait::Secs(0.5), "d"), &mut log);
        sched.tick(1.0, &mut log);
        assert_eq!(names(&log), expected);
    }
}

#[test]
fn cancelling_one_wait_leaves_its_neighbours() {
    let (sched, mut log) = setup();
    let ids = ["a", "b", "c"].map(|name| sched.execute_once(after(Wait::Secs(0.5), name), &mut log));
    sched.stop(ids[1]);
    sched.execute_once(after(Wait::Secs(1.0), "heir"), &mut log);
    run(&sched, 60, &mut log);
    assert_eq!(log, [("a", 30), ("c", 30), ("heir", 60)]);
}
