use coroutine_runtime::Wait::{EndOfFrame, FixedUpdate, Frames, NextFrame, RealSecs, Secs};
use coroutine_runtime::{self as co, Wait, Winner};

use crate::stage::*;

#[test]
fn tells_which_branch_won_and_its_result() {
    let mut stage = Stage::new();
    stage.play(co::race((Secs(0.3), after(Secs(0.2), "b"), after(Secs(0.4), "c"))));
    assert_eq!(stage.run(5), r#"b@2, Second("b")@2"#);
}

#[test]
fn a_match_needs_one_arm_a_branch() {
    #[co::coroutine]
    fn pick() -> usize {
        match yield_!(co::race((FOREVER, after(NextFrame, "four")))) {
            Winner::First(()) => 0,
            Winner::Second(word) => word.len(),
        }
    }
    let mut stage = Stage::new();
    stage.play(pick());
    assert_eq!(stage.run(1), "four@1, 4@1");
}

#[test]
fn each_of_eight_places_can_win() {
    #[co::coroutine]
    fn place(w: [Wait; 8]) -> usize {
        yield_!(co::race((w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]))).index()
    }
    for winner in 0..8 {
        let mut stage = Stage::new();
        stage.play(place(std::array::from_fn(|index| if index == winner { NextFrame } else { FOREVER })));
        assert_eq!(stage.run(1), format!("{winner}@1"));
    }
}

#[test]
fn an_array_or_a_vec_gives_the_index() {
    let mut stage = Stage::new();
    stage.play(co::race([after(Frames(2), "a"), after(Frames(1), "b")]));
    stage.play(co::race(vec![Frames(5), Frames(4), Frames(3), Frames(3)]));
    assert_eq!(stage.run(5), r#"b@1, (1, "b")@1, (2, ())@3"#);
}

#[test]
fn with_no_branches_fails() {
    let mut stage = Stage::new();
    stage.play(co::race(Vec::<Wait>::new()));
    stage.assert_failed_with("no branches");
}

#[test]
fn a_tie_goes_left_even_if_the_right_deadline_is_earlier_in_the_frame() {
    let mut stage = Stage::new();
    stage.play(co::race((after(Secs(0.2), "a"), after(Secs(0.15), "b"))));
    assert_eq!(stage.run(3), r#"a@2, First("a")@2"#);
}

#[test]
fn the_earlier_pass_wins() {
    let mut stage = Stage::new();
    stage.play(co::race((EndOfFrame, NextFrame)));
    stage.play(co::race((EndOfFrame, NextFrame, FixedUpdate)));
    assert_eq!(stage.run(1), "Third(())@1, Second(())@1");
}

#[test]
fn each_branch_keeps_its_own_clock() {
    for (scale, expected) in [(0.0, "Second(())@3"), (1.0, "First(())@2"), (2.0, "First(())@1")] {
        let mut stage = Stage::new();
        stage.sched.set_time_scale(scale).unwrap();
        stage.play(co::race((Secs(0.2), RealSecs(0.3), Frames(4))));
        assert_eq!(stage.run(5), expected);
    }
}

#[test]
fn losers_are_dropped_before_the_coroutine_goes_on() {
    let mut stage = Stage::new();
    stage.play(co::race((hold(FOREVER, "a"), NextFrame, hold(FOREVER, "c"))));
    assert_eq!(stage.run(1), "drop a, drop c, Second(())@1");
}

#[test]
fn later_branches_never_start_if_an_earlier_one_ends_at_once() {
    let mut stage = Stage::new();
    stage.play(co::race((hold(FOREVER, "a"), note("b"), note("c"), hold(FOREVER, "d"))));
    assert_eq!(logged(), "b, drop a, Second(())@0");
}

#[test]
fn a_lost_timer_does_not_end_the_next_wait() {
    #[co::coroutine]
    fn then_sleep() {
        yield_!(co::race((Frames(1), Secs(0.2), RealSecs(0.3), Frames(4))));
        yield_!(Secs(0.5));
    }
    let mut stage = Stage::new();
    stage.play(then_sleep());
    assert_eq!(stage.run(10), "()@6");
}

#[test]
fn nests_with_all() {
    let mut stage = Stage::new();
    let pair = co::all((after(Frames(1), "a"), co::race((after(Secs(0.3), "b"), hold(FOREVER, "c")))));
    stage.play(co::race((repeat(9, Frames(2), "d"), pair)));
    assert_eq!(stage.run(9), r#"a@1, d@2, b@3, drop c, Second(("a", First("b")))@3"#);
}

#[test]
fn a_pause_delays_every_branch_alike() {
    let mut stage = Stage::new();
    let id = stage.play(co::race((RealSecs(0.4), Secs(0.3), Frames(5))));
    stage.run(2);
    stage.sched.pause(id);
    assert_eq!(stage.run(10), "");
    stage.sched.continue_(id);
    assert_eq!(stage.run(5), "Second(())@13");
}

#[test]
fn a_stop_or_a_failure_drops_every_branch() {
    let mut stage = Stage::new();
    let id = stage.play(co::race([hold(FOREVER, "a"), hold(FOREVER, "b")]));
    stage.sched.stop(id);
    stage.play(co::race((hold(FOREVER, "c"), panic_after(NextFrame))));
    assert_eq!(stage.run(2), "drop a, drop b, drop c");
    stage.assert_failed_with("boom");
}

#[test]
fn a_coroutine_whose_id_lost_runs_on_and_wakes_nobody() {
    #[co::coroutine]
    fn give_up_on(other: co::CoroutineId) {
        yield_!(co::race((other, NextFrame)));
        yield_!(Frames(6));
    }
    let mut stage = Stage::new();
    let other = stage.sched.execute_once(repeat(1, Frames(3), "other"), &mut stage.game);
    stage.play(give_up_on(other));
    assert_eq!(stage.run(8), "other@3, ()@7");
}
