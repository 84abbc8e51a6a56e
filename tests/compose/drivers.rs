//! Combinators with no scheduler: under a `Task`, and driven by hand.

use coroutine_runtime::Wait::{EndOfFrame, FixedUpdate, Frames, NextFrame, RealSecs, Secs};
use coroutine_runtime::{self as co, Step, Task, Time};

use crate::stage::*;

#[test]
fn a_task_keeps_each_branch_on_its_own_clock_and_pass() {
    let waits = [after(EndOfFrame, "end"), after(Secs(0.3), "scaled"), after(FixedUpdate, "fixed")];
    let script = co::race((co::all(waits), hold(RealSecs(0.4), "slow").finally(note("clean"))));
    let (mut task, mut game) = (Task::new(report(script)), Game::default());
    task.start(&mut game);
    for _ in 0..5 {
        let _ = task.tick(DT, &mut game);
    }
    assert_eq!(logged(), r#"fixed@1, end@1, scaled@3, drop slow, clean, First(["end", "scaled", "fixed"])@3"#);
}

#[test]
fn by_hand_a_combinator_asks_for_its_earliest_wait() {
    let mut running = report(co::all([after(Secs(3.0), "late"), after(Secs(1.0), "early")])).start();
    let (mut game, mut time) = (Game::default(), Time::new());
    for expected in [1.0, 2.0] {
        let Step::Yield(Secs(secs)) = running.resume(&mut game, &time) else { panic!("expected a timer") };
        assert!((secs - expected).abs() < 1e-4, "asked for {secs} s");
        time.advance(secs);
    }
    assert_eq!(running.resume(&mut game, &time), Step::Done(()));
    assert_eq!(logged(), r#"early@1, late@2, ["late", "early"]@2"#);
}

#[test]
fn by_hand_mixed_clocks_are_checked_every_frame() {
    let mut running = report(co::race((Frames(9), Secs(0.3)))).start();
    let (mut game, mut time) = (Game::default(), Time::new());
    while let Step::Yield(wait) = running.resume(&mut game, &time) {
        assert_eq!(wait, NextFrame);
        time.advance(DT);
    }
    assert_eq!(logged(), "Second(())@3");
}

#[test]
fn by_hand_stop_runs_cleanups_and_drop_does_not() {
    let (mut game, time) = (Game::default(), Time::new());
    let script = || report(hold(FOREVER, "a").finally(note("clean"))).start();
    let (mut stopped, mut dropped) = (script(), script());
    assert_eq!(stopped.resume(&mut game, &time), dropped.resume(&mut game, &time));
    stopped.stop(&mut game, &time);
    stopped.stop(&mut game, &time);
    assert_eq!(logged(), "drop a, clean");
    drop(dropped);
    assert_eq!(logged(), "drop a");
}

#[test]
#[should_panic = "cleanup yielded"]
fn by_hand_a_cleanup_that_yields_panics() {
    let (mut game, time) = (Game::default(), Time::new());
    let mut running = report(hold(FOREVER, "a").finally(hold(NextFrame, "slow"))).start();
    let _ = running.resume(&mut game, &time);
    running.stop(&mut game, &time);
}
