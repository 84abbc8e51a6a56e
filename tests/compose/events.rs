//! Events inside combinators.

use coroutine_runtime::Wait::{EndOfFrame, FixedUpdate, Frames, NextFrame};
use coroutine_runtime::{self as co, next_event};

use crate::stage::*;

#[derive(Clone, Debug)]
struct Skip;

#[test]
fn an_event_wins_a_race_or_times_out() {
    let mut stage = Stage::new();
    stage.play(co::race((hold(FOREVER, "scene").finally(note("clean")), next_event::<Skip>())));
    stage.play(co::timeout(0.5, next_event::<u8>()));
    stage.run(2);
    stage.sched.emit(Skip);
    assert_eq!(stage.run(5), "drop scene, clean, Second(Skip)@3, Err(TimedOut)@5");
}

#[test]
fn all_gathers_events_of_several_types_over_several_frames() {
    let mut stage = Stage::new();
    stage.play(co::all((next_event::<u8>(), co::timeout(9.0, next_event::<char>()), next_event::<u8>())));
    stage.sched.emit('a');
    stage.run(2);
    stage.sched.emit('b');
    stage.sched.emit(7_u8);
    assert_eq!(stage.run(2), "(7, Ok('a'), 7)@3");
}

#[test]
fn a_tie_goes_left_whichever_was_emitted_first() {
    let mut stage = Stage::new();
    stage.play(co::race((next_event::<u8>(), next_event::<char>())));
    stage.play(co::timeout(Frames(1), next_event::<char>()));
    stage.sched.emit('a');
    stage.sched.emit(7_u8);
    assert_eq!(stage.run(2), "First(7)@1, Ok('a')@1");
}

#[test]
fn a_busy_sibling_neither_hides_an_event_nor_hears_it_early() {
    for busy in [FixedUpdate, NextFrame, EndOfFrame] {
        let mut stage = Stage::new();
        stage.play(co::race((next_event::<Skip>(), repeat(99, busy, "busy"))));
        stage.run(2);
        stage.sched.emit(Skip);
        let fixed_passes = if busy == FixedUpdate { 5 } else { 0 };
        assert_eq!(stage.run(2), "busy@3, ".repeat(fixed_passes) + "First(Skip)@3");
    }
}

#[test]
fn an_event_that_lost_does_not_end_the_next_wait() {
    #[co::coroutine]
    fn then_sleep() {
        yield_!(co::race((next_event::<Skip>(), NextFrame)));
        yield_!(Frames(5));
    }
    let mut stage = Stage::new();
    stage.play(then_sleep());
    stage.run(2);
    stage.sched.emit(Skip);
    assert_eq!(stage.run(9), "()@6");
}

#[test]
fn a_paused_branch_misses_an_event_and_hears_the_next() {
    let mut stage = Stage::new();
    let id = stage.play(co::timeout(0.5, next_event::<u8>()));
    stage.sched.pause(id);
    stage.sched.emit(1_u8);
    stage.run(9);
    stage.sched.continue_(id);
    assert_eq!(stage.run(2), "");
    stage.sched.emit(2_u8);
    assert_eq!(stage.run(2), "Ok(2)@12");
}

#[test]
fn a_loop_on_a_timeout_hears_every_event_of_a_frame() {
    #[co::coroutine]
    fn combo() -> Vec<u8> {
        let mut presses = Vec::new();
        while let Ok(press) = yield_!(co::timeout(0.2, next_event::<u8>())) {
            presses.push(press);
        }
        presses
    }
    let mut stage = Stage::new();
    stage.play(combo());
    (1..=3_u8).for_each(|press| stage.sched.emit(press));
    assert_eq!(stage.run(5), "[1, 2, 3]@3");
}

#[co::coroutine]
fn race_in_a_loop() {
    loop {
        log(format!("{:?}", yield_!(co::race((next_event::<u8>(), next_event::<char>())))));
    }
}

#[co::coroutine]
fn listen<E: Clone + Send + Sync + ToString + 'static>() {
    loop {
        log(yield_!(next_event::<E>()).to_string());
    }
}

#[test]
fn a_loop_on_a_race_of_events_misses_none() {
    let mut stage = Stage::new();
    stage.play(race_in_a_loop());
    stage.play(co::all((listen::<u8>(), listen::<char>())));
    stage.sched.emit(1_u8);
    stage.sched.emit('a');
    stage.sched.emit(2_u8);
    assert_eq!(stage.run(2), "First(1), First(2), Second('a'), 1, 2, a");
}

#[test]
fn an_event_is_not_lost_with_a_wait_deep_inside_a_losing_branch() {
    #[co::coroutine]
    fn next_char(#[world] _game: &mut Game) -> char {
        let wait = co::all([next_event::<char>()]).finally(note("clean")).map_world(|game: &mut Game| game);
        yield_!(wait.erased::<Game>())[0]
    }
    #[co::coroutine]
    fn either(#[world] _game: &mut Game) {
        loop {
            log(format!("{:?}", yield_!(co::race((next_event::<u8>(), next_char().boxed())))));
        }
    }
    let mut stage = Stage::new();
    stage.play(either());
    stage.sched.emit('a');
    stage.sched.emit(1_u8);
    assert_eq!(stage.run(2), "clean, First(1), clean, Second('a')");
}

#[test]
fn a_loop_on_a_timeout_hears_an_event_emitted_just_before_it_timed_out() {
    #[co::coroutine]
    fn emit_next_frame(#[scheduler] sched: &co::Scheduler<Game>) {
        yield_!();
        sched.emit(7_u8);
    }
    #[co::coroutine]
    fn insist() -> u8 {
        loop {
            if let Ok(answer) = yield_!(co::timeout(NextFrame, next_event())) {
                return answer;
            }
        }
    }
    let mut stage = Stage::new();
    stage.play(emit_next_frame());
    stage.play(insist());
    assert_eq!(stage.run(3), "()@1, 7@2");
}

#[test]
fn an_event_emitted_between_two_waits_for_it_is_not_heard() {
    #[co::coroutine]
    fn with_a_gap() -> u8 {
        let _ = yield_!(co::timeout(NextFrame, next_event::<u8>()));
        yield_!(co::next_event::<Skip>());
        yield_!(next_event())
    }
    let mut stage = Stage::new();
    stage.play(with_a_gap());
    stage.run(1);
    stage.sched.emit(Skip);
    stage.sched.emit(1_u8);
    assert_eq!(stage.run(1), "");
    stage.sched.emit(2_u8);
    assert_eq!(stage.run(1), "2@3");
}

#[test]
fn branches_that_wait_for_one_type_each_hear_all() {
    let mut stage = Stage::new();
    stage.play(co::all((listen::<char>(), race_in_a_loop(), listen::<char>())));
    stage.sched.emit(1_u8);
    stage.sched.emit('a');
    stage.sched.emit('b');
    assert_eq!(stage.run(2), "a, b, First(1), Second('a'), Second('b'), a, b");
}

#[test]
fn what_follows_a_race_hears_no_event_that_a_branch_has_heard() {
    #[co::coroutine]
    fn two_phases() {
        yield_!(co::race((listen::<u8>(), next_event::<u8>())));
        yield_!(listen::<u8>());
    }
    let mut stage = Stage::new();
    stage.play(two_phases());
    (1..=2_u8).for_each(|event| stage.sched.emit(event));
    assert_eq!(stage.run(2), "1, 2");
}

#[test]
fn one_that_pauses_itself_hears_no_more() {
    #[co::coroutine]
    fn stunned(#[scheduler] sched: &co::Scheduler<Game>) {
        loop {
            log(yield_!(next_event::<u8>()));
            sched.pause(sched.current().unwrap());
        }
    }
    let mut stage = Stage::new();
    stage.play(stunned());
    (1..=3_u8).for_each(|event| stage.sched.emit(event));
    assert_eq!(stage.run(2), "1");
}

#[test]
fn a_race_in_a_cleanup_leaves_a_sibling_listening() {
    #[co::coroutine]
    fn peek() {
        yield_!(co::race((next_event::<Skip>(), note("clean"))));
    }
    let mut stage = Stage::new();
    stage.play(co::all((listen::<u8>(), repeat(1, NextFrame, "work").finally(peek()))));
    assert_eq!(stage.run(1), "work@1, clean");
    stage.sched.emit(7_u8);
    assert_eq!(stage.run(1), "7");
}
