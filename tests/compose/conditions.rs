use std::cell::Cell;
use std::rc::Rc;

use coroutine_runtime::Wait::{FixedUpdate, NextFrame};
use coroutine_runtime::{self as co, AnyWorld, Condition, CustomWait, Time};

use crate::stage::*;

struct HpAtLeast(u32);

impl Condition<Game> for HpAtLeast {
    fn holds(&self, game: &Game) -> bool {
        game.hp >= self.0
    }
}

/// Takes a value from the world once there is one.
struct NextValue(#[expect(dead_code, reason = "held for its drop")] Guard);

impl CustomWait for NextValue {
    type World = Game;
    type Output = f32;

    fn poll(&mut self, game: &mut Game, _: Time) -> Option<f32> {
        game.values.pop()
    }
}

/// Logs each time it is asked.
struct UntilFrame(u64);

impl CustomWait for UntilFrame {
    type World = AnyWorld;
    type Output = ();

    fn poll(&mut self, _: &mut AnyWorld, time: Time) -> Option<()> {
        log(format_args!("asked@{}", time.frame()));
        (time.frame() >= self.0).then_some(())
    }
}

#[test]
fn a_condition_that_holds_costs_no_frame() {
    let mut stage = Stage::new();
    stage.play(co::wait_until(|game: &Game| game.hp == 0));
    stage.play(co::wait_while(|game: &Game| game.hp > 0));
    stage.play(co::wait_for(HpAtLeast(0)));
    assert_eq!(logged(), "()@0, ()@0, ()@0");
}

#[test]
fn a_condition_is_checked_each_frame_even_at_time_scale_zero() {
    let mut stage = Stage::new();
    stage.sched.set_time_scale(0.0).unwrap();
    stage.play(co::wait_until(|game: &Game| game.hp == 1));
    stage.play(co::wait_while(|game: &Game| game.hp < 2));
    stage.play(co::wait_for(HpAtLeast(3)));
    for hp in 1..=3 {
        assert_eq!(stage.run(1), "");
        stage.game.hp = hp;
        assert_eq!(stage.run(1), format!("()@{}", hp * 2));
    }
}

#[test]
fn a_closure_that_ignores_the_world_needs_no_annotation() {
    #[co::coroutine]
    fn wait_for_flag(flag: Rc<Cell<bool>>) {
        yield_!(co::wait_until(move |_| flag.get()));
    }
    let (mut stage, flag) = (Stage::new(), Rc::new(Cell::new(false)));
    stage.play(wait_for_flag(flag.clone()));
    stage.run(1);
    flag.set(true);
    assert_eq!(stage.run(1), "()@2");
}

#[test]
fn a_panic_in_a_condition_is_a_failure() {
    let mut stage = Stage::new();
    stage.play(co::wait_until(|_| panic!("boom")).finally(note("clean")));
    assert_eq!(logged(), "clean");
    stage.assert_failed_with("boom");
}

#[test]
fn a_custom_wait_reaches_the_world_and_gives_a_result() {
    let mut stage = Stage::new();
    stage.play(NextValue(Guard("wait")));
    stage.run(1);
    stage.game.values.push(2.5);
    assert_eq!(stage.run(1), "drop wait, 2.5@2");
    assert!(stage.game.values.is_empty());
}

#[test]
fn a_custom_wait_is_asked_once_a_frame_beside_a_busier_branch() {
    #[co::coroutine]
    fn busy() {
        loop {
            yield_!(FixedUpdate);
        }
    }
    #[co::coroutine]
    fn with_no_world() {
        yield_!(co::race((busy(), UntilFrame(2))));
    }
    let mut stage = Stage::new();
    stage.play(with_no_world());
    assert_eq!(stage.run(3), "asked@0, asked@1, asked@2, ()@2");
}

#[test]
fn a_custom_wait_is_not_asked_during_a_pause() {
    let mut stage = Stage::new();
    let id = stage.play(UntilFrame(1));
    stage.sched.pause(id);
    assert_eq!(stage.run(3), "asked@0");
    stage.sched.continue_(id);
    assert_eq!(stage.run(3), "asked@4, ()@4");
}

#[test]
fn a_custom_wait_is_dropped_by_a_stop_or_a_lost_race() {
    let mut stage = Stage::new();
    let id = stage.play(NextValue(Guard("stopped")));
    stage.sched.stop(id);
    assert_eq!(logged(), "drop stopped");
    stage.play(co::race((NextValue(Guard("lost")), NextFrame)));
    assert_eq!(stage.run(1), "drop lost, Second(())@1");
}
