use std::time::Duration;

use coroutine_runtime::Wait::{EndOfFrame, FixedUpdate, Frames, Interval, NextFrame, RealSecs, Secs};
use coroutine_runtime::{self as co, Wait};

use crate::stage::*;

#[test]
fn gives_every_result_in_the_order_written() {
    let mut stage = Stage::new();
    stage.play(co::all((after(Secs(0.3), "a"), Duration::from_millis(200), after(NextFrame, "c"))));
    assert_eq!(stage.run(5), r#"c@1, a@3, ("a", (), "c")@3"#);
}

#[test]
fn takes_one_to_eight_branches_and_costs_no_frame() {
    let mut stage = Stage::new();
    stage.play(co::all((note("1"),)));
    assert_eq!(logged(), "1, ((),)@0");
    stage.play(co::all((note("1"), note("2"), note("3"), note("4"), note("5"), note("6"), note("7"), note("8"))));
    assert_eq!(logged(), "1, 2, 3, 4, 5, 6, 7, 8, ((), (), (), (), (), (), (), ())@0");
}

#[test]
fn takes_arrays_and_vecs() {
    let mut stage = Stage::new();
    stage.play(co::all([after(Frames(2), "a"), after(Frames(1), "b")]));
    stage.play(co::all(vec![after(Frames(4), "c"), after(Frames(3), "d")]));
    assert_eq!(stage.run(4), r#"b@1, a@2, ["a", "b"]@2, d@3, c@4, ["c", "d"]@4"#);
}

#[test]
fn with_no_branches_ends_at_once() {
    let mut stage = Stage::new();
    stage.play(co::all([NextFrame; 0]));
    stage.play(co::all(Vec::<Wait>::new()));
    assert_eq!(logged(), "[]@0, []@0");
}

#[test]
fn each_branch_keeps_its_own_clock() {
    let mut stage = Stage::new();
    stage.sched.set_time_scale(0.5).unwrap();
    stage.play(co::all([after(Secs(0.2), "scaled"), after(RealSecs(0.2), "real"), after(Frames(3), "frames")]));
    assert_eq!(stage.run(3), "real@2, frames@3");
    assert!(stage.run(1).starts_with("scaled@4"));
}

#[test]
fn each_branch_keeps_its_own_pass() {
    let mut stage = Stage::new();
    stage.play(co::all([repeat(2, EndOfFrame, "end"), repeat(2, NextFrame, "update"), repeat(6, FixedUpdate, "fix")]));
    assert_eq!(stage.run(1), "fix@1, fix@1, fix@1, fix@1, fix@1, update@1, end@1");
    assert_eq!(stage.run(1), "fix@2, update@2, end@2, [(), (), ()]@2");
}

#[test]
fn a_bare_wait_is_not_due_in_the_pass_that_yielded_it() {
    #[co::coroutine]
    fn twice() {
        yield_!(EndOfFrame);
        yield_!(co::all((EndOfFrame,)));
    }
    let mut stage = Stage::new();
    stage.play(twice());
    assert_eq!(stage.run(3), "()@2");
}

#[test]
fn an_interval_in_a_branch_does_not_drift() {
    let mut stage = Stage::new();
    stage.play(co::all((repeat(4, Interval(0.25), "beat"), FOREVER)));
    assert_eq!(stage.run(12), "beat@3, beat@5, beat@8, beat@10");
}

#[test]
fn a_pause_keeps_what_each_branch_had_left() {
    let mut stage = Stage::new();
    let inner = co::all([after(RealSecs(0.3), "real"), after(Frames(4), "frames")]);
    let id = stage.play(co::all((after(Secs(0.2), "scaled"), inner, FOREVER)));
    stage.run(1);
    stage.sched.pause(id);
    assert_eq!(stage.run(10), "");
    stage.sched.continue_(id);
    assert_eq!(stage.run(10), "scaled@12, real@13, frames@14");
}

#[test]
fn a_stop_drops_the_branches_and_the_results_so_far() {
    #[co::coroutine]
    fn make() -> Guard {
        Guard("result")
    }
    #[co::coroutine]
    fn both() {
        yield_!(co::all((make(), hold(FOREVER, "a"), hold(FOREVER, "b"))));
    }
    let mut stage = Stage::new();
    let id = stage.play(both());
    assert_eq!(stage.run(1), "");
    stage.sched.stop(id);
    assert_eq!(logged(), "drop result, drop a, drop b");
}

#[test]
fn a_panic_in_one_branch_ends_them_all() {
    let mut stage = Stage::new();
    stage.play(co::all((hold(FOREVER, "a"), panic_after(NextFrame), after(NextFrame, "too late"))));
    assert_eq!(stage.run(2), "drop a");
    stage.assert_failed_with("boom");
}

#[test]
fn a_nan_wait_in_a_branch_fails_the_coroutine() {
    let mut stage = Stage::new();
    stage.play(co::all((Secs(f32::NAN), note("never"))));
    stage.assert_failed_with("NaN");
    stage.play(co::all((after(Secs(f32::NAN), "never"), note("never"))));
    stage.assert_failed_with("NaN");
    assert_eq!(stage.run(1), "");
}

#[test]
fn no_branch_runs_once_one_has_stopped_the_coroutine() {
    let mut stage = Stage::new();
    stage.play(co::all((stop_all_after(NextFrame), after(NextFrame, "too late"))));
    assert_eq!(stage.run(2), "");
}

#[test]
fn waits_for_other_coroutines() {
    let mut stage = Stage::new();
    let quick = stage.sched.execute_once(repeat(1, Frames(1), "quick"), &mut stage.game);
    let slow = stage.sched.execute_once(repeat(1, FOREVER, "slow"), &mut stage.game);
    stage.play(co::all((quick, slow, repeat(20, FixedUpdate, "busy"))));
    stage.run(5);
    stage.sched.stop(slow);
    assert_eq!(stage.run(1), "(Finished, Stopped, ())@6");
}
