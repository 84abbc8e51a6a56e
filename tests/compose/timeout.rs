use std::time::Duration;

use coroutine_runtime as co;
use coroutine_runtime::Wait::{EndOfFrame, Frames, NextFrame, RealSecs, Secs};

use crate::stage::*;

#[test]
fn gives_the_result_of_work_that_is_in_time() {
    let mut stage = Stage::new();
    stage.play(co::timeout(0.5, after(Secs(0.2), "a")));
    stage.play(co::timeout(0.0, note("at once")));
    assert_eq!(stage.run(9), r#"at once, Ok(())@0, a@2, Ok("a")@2"#);
}

#[test]
fn stops_work_that_is_late() {
    let mut stage = Stage::new();
    stage.play(co::timeout(0.3, hold(Secs(0.4), "work")));
    assert_eq!(stage.run(9), "drop work, Err(TimedOut)@3");
}

#[test]
fn work_wins_a_tie_but_not_from_a_later_pass() {
    #[co::coroutine]
    fn until_the_end_of(frame: u32) {
        yield_!(Frames(frame));
        yield_!(EndOfFrame);
    }
    let mut stage = Stage::new();
    stage.play(co::timeout(0.2, Secs(0.2)));
    stage.play(co::timeout(0.3, until_the_end_of(3)));
    assert_eq!(stage.run(9), "Ok(())@2, Err(TimedOut)@3");
}

#[test]
fn the_limit_is_seconds_a_duration_or_a_wait() {
    let mut stage = Stage::new();
    stage.sched.set_time_scale(0.5).unwrap();
    stage.play(co::timeout(Frames(1), FOREVER));
    stage.play(co::timeout(0.1_f32, FOREVER));
    stage.play(co::timeout(RealSecs(0.3), FOREVER));
    stage.play(co::timeout(Duration::from_millis(200), FOREVER));
    assert_eq!(stage.run(9), "Err(TimedOut)@1, Err(TimedOut)@2, Err(TimedOut)@3, Err(TimedOut)@4");
}

#[test]
fn odd_limits_mean_what_they_do_for_a_wait() {
    let mut stage = Stage::new();
    stage.play(co::timeout(-1.0, FOREVER));
    stage.play(co::timeout(f32::INFINITY, Frames(50)));
    assert_eq!(stage.run(50), "Err(TimedOut)@1, Ok(())@50");
    stage.play(co::timeout(f32::NAN, note("never")));
    stage.assert_failed_with("NaN");
    assert_eq!(logged(), "");
}

#[test]
fn the_limit_stands_still_during_a_pause() {
    let mut stage = Stage::new();
    let id = stage.play(co::timeout(0.3, FOREVER));
    stage.run(1);
    stage.sched.pause(id);
    stage.run(10);
    stage.sched.continue_(id);
    assert_eq!(stage.run(9), "Err(TimedOut)@13");
}

#[test]
fn nests() {
    let mut stage = Stage::new();
    stage.play(co::timeout(0.5, co::timeout(0.2, FOREVER)));
    stage.play(co::timeout(0.3, co::timeout(0.5, FOREVER)));
    assert_eq!(stage.run(9), "Ok(Err(TimedOut))@2, Err(TimedOut)@3");
}

#[test]
fn a_stop_or_a_failure_is_not_a_timeout() {
    let mut stage = Stage::new();
    let id = stage.play(co::timeout(0.2, hold(FOREVER, "work")));
    stage.sched.stop(id);
    stage.play(co::timeout(0.2, panic_after(NextFrame)));
    assert_eq!(stage.run(9), "drop work");
    stage.assert_failed_with("boom");
}

#[test]
fn scheduled_directly_it_counts_from_its_first_run_and_fails_when_late() {
    let mut stage = Stage::new();
    stage.sched.spawn(co::timeout(0.2, hold(FOREVER, "work")));
    assert_eq!(stage.run(2), "");
    assert_eq!(stage.run(1), "drop work");
    assert!(stage.take_failures()[0].to_lowercase().replace(' ', "").contains("timedout"));
}
