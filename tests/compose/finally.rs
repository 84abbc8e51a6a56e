use coroutine_runtime::Wait::{EndOfFrame, FixedUpdate, Frames, NextFrame};
use coroutine_runtime::{self as co, Scheduler, Status};

use crate::stage::*;

#[co::coroutine]
fn panic_now() {
    panic!("boom");
}

/// Two levels, each with a guard and a cleanup.
#[co::coroutine]
fn nested() {
    let _guard = Guard("outer");
    yield_!(hold(FOREVER, "inner").finally(note("clean inner")));
}

#[test]
fn runs_once_after_the_call_ends_and_keeps_its_result() {
    let mut stage = Stage::new();
    let id = stage.play(after(EndOfFrame, "a").finally(note("clean")));
    assert_eq!(stage.run(1), r#"a@1, clean, "a"@1"#);
    stage.sched.stop(id);
    assert_eq!(stage.run(1), "");
}

#[test]
fn reaches_the_world() {
    #[co::coroutine]
    fn heal(#[world] game: &mut Game, hp: u32) {
        game.hp += hp;
    }
    let mut stage = Stage::new();
    let id = stage.play(hold(FOREVER, "a").finally(heal(7)));
    stage.sched.stop(id);
    stage.run(3);
    assert_eq!(stage.game.hp, 7);
}

#[test]
fn runs_at_once_on_losing_a_race_or_timing_out() {
    let mut stage = Stage::new();
    stage.play(co::race((hold(FOREVER, "a").finally(note("clean a")), FixedUpdate)));
    stage.play(co::timeout(0.2, hold(FOREVER, "b").finally(note("clean b"))));
    assert_eq!(stage.run(3), "drop a, clean a, Second(())@1, drop b, clean b, Err(TimedOut)@2");
}

#[test]
fn after_a_stop_it_runs_before_anything_resumes() {
    let mut stage = Stage::new();
    stage.sched.execute_once(repeat(1, FixedUpdate, "other"), &mut stage.game);
    let id = stage.play(hold(FOREVER, "a").finally(note("clean")));
    stage.sched.stop(id);
    assert_eq!(logged(), "drop a");
    assert_eq!(stage.run(2), "clean, other@1");
}

#[test]
fn after_a_stop_it_runs_before_a_new_coroutine_starts() {
    let mut stage = Stage::new();
    let id = stage.play(hold(FOREVER, "a").finally(note("clean")));
    stage.sched.stop(id);
    stage.sched.execute_once(note("new"), &mut stage.game);
    assert_eq!(logged(), "drop a, clean, new");
}

#[test]
fn after_a_stop_by_another_coroutine_it_runs_before_the_next_in_the_pass() {
    #[co::coroutine]
    fn stop(#[scheduler] sched: &Scheduler<Game>, id: co::CoroutineId) {
        yield_!();
        sched.stop(id);
    }
    let mut stage = Stage::new();
    let id = stage.play(hold(FOREVER, "a").finally(note("clean")));
    stage.sched.execute_once(stop(id), &mut stage.game);
    stage.sched.execute_once(repeat(1, NextFrame, "next"), &mut stage.game);
    assert_eq!(stage.run(1), "drop a, clean, next@1");
}

#[test]
fn a_restart_cleans_up_before_it_begins_again() {
    #[co::coroutine]
    fn begin() {
        log("begin");
        yield_!(FOREVER);
    }
    let mut stage = Stage::new();
    let id = stage.sched.register(begin().finally(note("clean")), true, &mut stage.game);
    stage.sched.restart(id, &mut stage.game).unwrap();
    assert_eq!(logged(), "begin, clean, begin");
    stage.sched.unregister(id);
    assert_eq!(stage.run(1), "clean");
}

#[test]
fn runs_after_a_panic_or_an_err() {
    #[co::coroutine]
    fn refuse() -> Result<(), &'static str> {
        yield_!();
        Err("refused")
    }
    let mut stage = Stage::new();
    stage.play(panic_after(NextFrame).finally(note("clean panic")));
    stage.sched.execute_once(refuse().finally(note("clean err")), &mut stage.game);
    stage.sched.execute_once(repeat(1, NextFrame, "next"), &mut stage.game);
    assert_eq!(stage.run(2), "clean panic, clean err, next@1");
    assert_eq!(stage.take_failures().len(), 2);
}

#[test]
fn runs_after_a_panic_before_the_first_yield() {
    let mut stage = Stage::new();
    stage.play(panic_now().finally(note("clean")));
    assert_eq!(logged(), "clean");
    stage.assert_failed_with("boom");
}

#[test]
fn a_pause_runs_none_but_stopping_a_paused_coroutine_does() {
    let mut stage = Stage::new();
    let id = stage.play(co::timeout(0.3, FOREVER).finally(note("clean")));
    stage.sched.pause(id);
    assert_eq!(stage.run(9), "");
    stage.sched.continue_(id);
    assert_eq!(stage.run(2), "");
    stage.sched.pause(id);
    stage.sched.stop(id);
    assert_eq!(stage.run(1), "clean");
}

#[test]
fn locals_drop_first_and_then_inner_cleanups_run_first() {
    let mut stage = Stage::new();
    let id = stage.play(nested().finally(note("clean outer")).finally(note("clean last")));
    stage.sched.stop(id);
    assert_eq!(stage.run(1), "drop inner, drop outer, clean inner, clean outer, clean last");
}

#[test]
fn branches_clean_up_from_the_left_and_before_the_whole() {
    let mut stage = Stage::new();
    let branch = |wait, name| repeat(1, wait, name).finally(note(name));
    let id =
        stage.play(co::all([branch(FOREVER, "a"), branch(NextFrame, "b"), branch(FOREVER, "c")]).finally(note("all")));
    assert_eq!(stage.run(1), "b@1, b");
    stage.sched.stop(id);
    assert_eq!(stage.run(1), "a, c, all");
}

#[test]
fn a_call_that_never_started_owes_nothing() {
    let mut stage = Stage::new();
    stage.play(co::race((note("a"), note("b").finally(note("clean b")))));
    let id = stage.sched.spawn(note("c").finally(note("clean c")));
    stage.sched.stop(id);
    assert_eq!(stage.run(1), "a, First(())@0");
}

#[test]
fn a_coroutine_that_stopped_itself_enters_no_guarded_call() {
    #[co::coroutine]
    fn quit(#[scheduler] sched: &Scheduler<Game>) {
        sched.stop_all();
        yield_!(co::all((note("never"),)).finally(note("never")));
    }
    let mut stage = Stage::new();
    stage.play(quit().finally(note("clean")));
    assert_eq!(stage.run(1), "clean");
}

#[test]
fn a_cleanup_runs_its_children_even_in_a_stopped_coroutine() {
    #[co::coroutine]
    fn tidy(#[scheduler] sched: &Scheduler<Game>) {
        sched.stop_all();
        yield_!(co::all((note("a"), note("b"))));
    }
    let mut stage = Stage::new();
    stage.sched.execute_once(stop_all_after(NextFrame).finally(tidy()), &mut stage.game);
    assert_eq!(stage.run(2), "a, b");
}

#[test]
fn a_cleanup_may_spawn_what_takes_time() {
    #[co::coroutine]
    fn fade_out(#[scheduler] sched: &Scheduler<Game>) {
        sched.spawn(repeat(1, Frames(2), "faded"));
    }
    let mut stage = Stage::new();
    let id = stage.play(repeat(1, FOREVER, "a").finally(fade_out()));
    stage.sched.stop(id);
    assert_eq!(stage.run(5), "faded@3");
}

#[test]
fn a_cleanup_that_yields_is_a_failure_and_the_rest_still_run() {
    let script =
        |wait| repeat(1, wait, "a").finally(hold(NextFrame, "slow").finally(note("its own"))).finally(note("rest"));
    let mut stage = Stage::new();

    let id = stage.sched.register(script(NextFrame), true, &mut stage.game);
    assert_eq!(stage.run(3), "a@1, drop slow, its own, rest");
    assert_eq!(stage.sched.status(id), Some(Status::Failed));
    stage.assert_failed_with("cleanup yielded");

    stage.play(co::race((script(FOREVER), NextFrame)));
    assert_eq!(stage.run(3), "drop slow, its own, rest");
    stage.assert_failed_with("cleanup yielded");

    let id = stage.play(script(FOREVER));
    stage.sched.stop(id);
    assert_eq!(stage.run(3), "drop slow, its own, rest");
    stage.assert_failed_with("cleanup yielded");
}

#[test]
fn a_cleanup_that_panics_is_a_failure_and_the_rest_still_run() {
    let script = |wait| repeat(1, wait, "a").finally(panic_now().finally(note("its own"))).finally(note("rest"));
    let mut stage = Stage::new();

    stage.play(script(NextFrame));
    assert_eq!(stage.run(3), "a@1, its own, rest");
    stage.assert_failed_with("boom");

    stage.play(co::race((script(FOREVER), script(FOREVER), NextFrame)));
    assert_eq!(stage.run(3), "its own, rest, its own, rest");
    assert_eq!(stage.take_failures().len(), 2);

    let id = stage.play(script(FOREVER));
    stage.sched.stop(id);
    assert_eq!(stage.run(3), "its own, rest");
    stage.assert_failed_with("boom");
}

#[test]
fn dropping_the_scheduler_runs_none() {
    let mut stage = Stage::new();
    stage.play(nested());
    drop(stage);
    assert_eq!(logged(), "drop inner, drop outer");
}

#[test]
fn shutting_the_scheduler_down_runs_them() {
    let mut stage = Stage::new();
    stage.play(nested());
    stage.sched.shutdown(&mut stage.game);
    assert_eq!(logged(), "drop inner, drop outer, clean inner");
}

#[test]
fn a_cleanup_runs_before_another_cleanup_starts_its_coroutine_again() {
    #[co::coroutine]
    fn start(#[world] game: &mut Game, #[scheduler] sched: &Scheduler<Game>, id: co::CoroutineId) {
        sched.start(id, game).unwrap();
    }
    #[co::coroutine]
    fn fire() {
        log("on");
        yield_!(FOREVER);
    }
    let mut stage = Stage::new();
    let laser = stage.sched.register(fire().finally(note("off")), false, &mut stage.game);
    stage.play(hold(FOREVER, "scene").finally(start(laser)));
    stage.sched.start(laser, &mut stage.game).unwrap();
    stage.sched.stop_all();
    assert_eq!(stage.run(1), "on, drop scene, off, on");
}
