//! Tweens that count from the deadline of the wait before them.

use coroutine_runtime::{self as co, Scheduler, Script, Task, Wait};

#[co::coroutine]
fn walk(#[world] _x: &mut f32, tiles: u16, secs: f32) {
    for tile in 0..tiles {
        yield_!(co::tween(secs, move |x: &mut f32, t| *x = f32::from(tile) + t).carry_over());
    }
}

fn duration(fps: f64, script: impl Script<f32>) -> f64 {
    let (sched, mut x) = (Scheduler::new(), 0.0);
    sched.execute_once(script, &mut x);
    while !sched.is_empty() {
        sched.tick(1.0 / fps, &mut x);
    }
    sched.time().elapsed().as_secs_f64()
}

/// Where `script` has put `x` after one frame of 1.25 s.
fn after_a_long_frame(script: impl Script<f32> + Clone) -> f32 {
    let (sched, mut task, mut x, mut alone) = (Scheduler::new(), Task::new(script.clone()), -1.0, -1.0);
    sched.execute_once(script, &mut x);
    sched.tick(1.25, &mut x);
    task.start(&mut alone);
    task.tick(1.25, &mut alone);
    assert_eq!(x, alone, "a task does the same");
    (x * 1000.0).round() / 1000.0
}

#[test]
fn a_path_takes_the_same_time_at_any_frame_rate() {
    for (fps, secs) in [(30.0, 0.11), (60.0, 0.11), (144.0, 0.11), (60.1, 0.1), (60.0, 0.1), (30.0, 0.007)] {
        let late = duration(fps, walk(100, secs)) - f64::from(100.0 * secs);
        assert!((-1e-4..1.0 / fps).contains(&late), "{late} s late at {fps} fps");
    }
}

#[test]
fn it_follows_a_tween_or_an_interval_on_its_own_clock_and_no_other_wait() {
    #[co::coroutine]
    fn then_walk(#[world] _x: &mut f32, first: impl co::Yieldable<f32>) {
        yield_!(first);
        yield_!(walk(1, 1.0));
    }

    let idle = || co::tween(1.0, |_: &mut f32, _| {});
    assert_eq!(after_a_long_frame(then_walk(idle())), 0.25);
    assert_eq!(after_a_long_frame(then_walk(Wait::Interval(1.0))), 0.25);
    assert_eq!(after_a_long_frame(then_walk(co::race((idle(), Wait::Secs(9.0))))), 0.25);
    assert_eq!(after_a_long_frame(then_walk(Wait::Secs(1.0))), 0.0);
    assert_eq!(after_a_long_frame(then_walk(idle().real_time())), 0.0);
    assert_eq!(after_a_long_frame(co::all((idle(), then_walk(Wait::Secs(1.0))))), 0.0, "a sibling's is not its own");
}

#[test]
fn an_interval_counts_from_it_but_not_from_a_plain_tween() {
    #[co::coroutine]
    fn beats(#[world] _x: &mut f32, carry_over: bool) {
        for _ in 0..10 {
            let tween = co::tween(0.15, |_: &mut f32, _| {});
            yield_!(if carry_over { tween.carry_over() } else { tween });
            yield_!(Wait::Interval(0.15));
        }
    }

    assert_eq!([true, false].map(|carry_over| duration(10.0, beats(carry_over))), [3.0, 4.0]);
}

#[test]
fn after_an_all_it_counts_from_the_tween_that_ended_last() {
    #[co::coroutine]
    fn pairs(#[world] _: &mut (), a: f32, b: f32) {
        for _ in 0..100 {
            yield_!(co::all((
                co::tween(a, |_: &mut (), _| {}).carry_over(),
                co::tween(b, |_: &mut (), _| {}).carry_over()
            )));
        }
    }

    for (a, b) in [(0.11, 0.1), (0.1, 0.11)] {
        let sched = co::Scheduler::new();
        sched.execute_once(pairs(a, b), &mut ());
        while !sched.is_empty() {
            sched.tick(1.0 / 30.0, &mut ());
        }
        assert_eq!(sched.time().frame(), 330, "{a} and {b}");
    }
}
