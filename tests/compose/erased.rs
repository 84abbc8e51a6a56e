use std::rc::Rc;
use std::thread;

use coroutine_runtime::Wait::{Frames, NextFrame, Secs};
use coroutine_runtime::{self as co, Erased, SharedErased};
use static_assertions::{assert_eq_size, assert_impl_all, assert_not_impl_any};

use crate::stage::*;

assert_eq_size!(Erased<Game>, SharedErased<Game>, [usize; 2]);
assert_not_impl_any!(Erased<Game>: Clone, Send);
assert_impl_all!(SharedErased<Rc<Game>, Rc<u32>>: Clone, Send, Sync);

#[test]
fn different_scripts_share_a_collection() {
    #[co::coroutine]
    fn in_turn(#[world] _game: &mut Game, steps: Vec<Erased<Game>>) {
        for step in steps {
            yield_!(step);
        }
    }
    let steps = vec![
        note("a").erased(),
        Erased::new(Frames(2)),
        hold(NextFrame, "b").finally(note("clean")).erased(),
        co::tween(0.0, |game: &mut Game, _| game.hp = 1).erased(),
    ];
    let mut stage = Stage::new();
    stage.play(in_turn(steps));
    assert_eq!(stage.run(5), "a, drop b, clean, ()@3");
    assert_eq!(stage.game.hp, 1);
}

#[test]
fn it_keeps_its_result_deadlines_and_cleanups() {
    let mut stage = Stage::new();
    let timed: Erased<Game, _> = co::timeout(0.2, hold(FOREVER, "a")).erased();
    let guarded: Erased<Game, _> = after(Secs(0.3), "b").finally(note("clean b")).erased();
    let id = stage.play(co::race((guarded, timed)));
    stage.sched.pause(id);
    stage.run(10);
    stage.sched.continue_(id);
    assert_eq!(stage.run(5), "drop a, clean b, Second(Err(TimedOut))@12");
}

#[test]
fn an_erased_wait_owes_its_cleanup_once_it_has_started() {
    let guarded = |name| Erased::<Game>::new(FOREVER).finally(note(name));
    let mut stage = Stage::new();
    stage.play(co::race((guarded("started"), note("won"), guarded("not started"))));
    assert_eq!(logged(), "won, started, Second(())@0");
}

#[test]
fn it_can_be_scheduled_and_fails_under_its_own_name() {
    let mut stage = Stage::new();
    let script: Erased<Game> = panic_after(NextFrame).erased();
    stage.sched.spawn(script);
    stage.run(2);
    stage.assert_failed_with("panic_after");
}

#[test]
fn a_shared_one_crosses_threads_and_can_be_registered() {
    let script: SharedErased<Game> = thread::spawn(|| repeat(1, Frames(2), "a").erased_shared()).join().unwrap();
    let mut stage = Stage::new();
    let id = stage.sched.register(script.clone(), true, &mut stage.game);
    stage.play(script);
    stage.run(1);
    stage.sched.restart(id, &mut stage.game).unwrap();
    assert_eq!(stage.run(5), "a@2, ()@2, a@3");
}
