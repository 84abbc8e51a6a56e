//! Closures that borrow the locals of the coroutine that yields them.

use coroutine_runtime::{self as co, Time, Wait};

use crate::loans::walk;
use crate::{DT, Game, play};

#[test]
fn a_condition_reads_and_changes_locals() {
    #[co::coroutine]
    fn script(#[world] game: &mut Game, #[time] time: Time) {
        let (frames, mut checks) = (vec![2, 4], 0);
        yield_!(co::wait_until(|game: &Game| {
            checks += 1;
            game.frame == frames[0]
        }));
        game.note(checks);
        yield_!(co::wait_while(|_: &Game| game.frame < frames[1]));
        game.note(format!("{frames:?}"));
        yield_!(co::wait_until(|_: &Game| time.elapsed().as_secs() >= 2));
        game.note("late");
    }
    assert_eq!(play(script()).log, ["2: 3", "4: [2, 4]", "8: late"]);
}

#[test]
fn branches_share_what_their_closures_change() {
    #[co::coroutine]
    fn script(#[world] game: &mut Game, power: i32) {
        let (mut seen, mut x) = (Vec::new(), 0);
        yield_!(co::race((
            co::tween(1.0, |_: &mut Game, t| seen.push(t)).ease(|t| t.powi(power)),
            walk(lend!(&mut x), 9),
            co::wait_until(|_: &Game| x == 3 && seen.len() == 3),
        )));
        game.note(format!("{seen:?}"));
    }
    assert_eq!(play(script(2)).log, ["2: [0.0, 0.0625, 0.25]"]);
}

#[test]
fn a_closure_uses_a_loan_with_or_without_move() {
    #[co::coroutine]
    fn fade(#[world] game: &mut Game, #[lent] alpha: &mut f32, #[lent] name: &str) {
        yield_!(co::tween(2.0 * DT, |game: &mut Game, t| game.note(format!("{name} {}", t * *alpha))));
        yield_!(co::tween(DT, move |_: &mut Game, t| *alpha = t / 2.0).real_time());
    }

    #[co::coroutine]
    fn script(#[world] game: &mut Game) {
        let mut alpha = 4.0;
        yield_!(fade(lend!(&mut alpha), "door"));
        game.note(alpha);
    }
    assert_eq!(play(script()).log, ["0: door 0", "1: door 2", "2: door 4", "3: 0.5"]);
}

#[test]
fn a_move_closure_has_its_own_copy_with_or_without_save() {
    macro_rules! script {
        ($name:ident $($option:ident)?) => {
            #[co::coroutine($($option)?)]
            fn $name(#[world] game: &mut Game) {
                let mut calls = 10;
                calls += 1;
                yield_!(co::tween(DT, move |game: &mut Game, _| {
                    calls += 1;
                    game.note(format!("inside {calls}"));
                }));
                game.note(calls);
            }
        };
    }
    script!(stored);
    script!(remade save);
    for game in [play(stored()), play(remade())] {
        assert_eq!(game.log, ["0: inside 12", "1: inside 13", "1: 11"]);
    }
}

#[test]
fn a_lens_borrows_its_index() {
    #[co::coroutine]
    fn double(#[world] hp: &mut i32) {
        yield_!();
        *hp = *hp * 2 + 1;
    }

    #[co::coroutine]
    fn script(#[world] game: &mut Game) {
        let order = vec![1, 1, 0];
        for turn in 0..order.len() {
            yield_!(double().map_world(|game: &mut Game| &mut game.enemies[order[turn]]));
        }
        let to = 5;
        yield_!(
            co::tween(DT, |hp: &mut i32, t| *hp += to * t as i32)
                .map_world(|game: &mut Game| &mut game.enemies[order[2]])
        );
    }
    assert_eq!(play(script()).enemies, [6, 43]);
}

#[test]
fn arguments_beside_a_closure_are_evaluated_once_and_may_yield() {
    #[co::coroutine]
    fn roll(#[world] game: &mut Game) -> f32 {
        game.note("roll");
        yield_!(Wait::NextFrame);
        DT
    }

    #[co::coroutine]
    fn script(#[world] game: &mut Game) {
        let name = String::from("t");
        yield_!(co::tween(yield_!(roll()), |game: &mut Game, t| game.note(format!("{name} {t}"))));
    }
    assert_eq!(play(script()).log, ["0: roll", "1: t 0", "2: t 1"]);
}

mod own {
    use super::*;

    /// Holds another closure than the one that it was given.
    fn wait_until(mut is_done: impl FnMut(&Game) -> bool) -> co::WaitUntil<impl FnMut(&Game) -> bool> {
        co::wait_until(move |game: &Game| game.frame > 2 && is_done(game))
    }

    /// Holds the same closure, and waits for the other answer.
    fn wait_while<F: FnMut(&Game) -> bool>(is_done: F) -> co::WaitUntil<F> {
        co::wait_until(is_done)
    }

    #[test]
    fn a_function_of_the_same_name_keeps_its_meaning() {
        #[co::coroutine]
        fn script(#[world] game: &mut Game, limit: &'static u32) {
            yield_!(wait_until(|game| game.frame > *limit));
            game.note("first");
            let later = 5;
            yield_!(wait_while(|game| game.frame == later));
            game.note("second");
        }
        assert_eq!(play(script(&0)).log, ["3: first", "5: second"]);
    }
}

#[test]
fn a_closure_uses_the_item_of_a_loop() {
    #[co::coroutine]
    fn script(#[world] game: &mut Game, constants: &'static [u32]) {
        let mut frames = vec![1, 3];
        for frame in &mut frames {
            yield_!(co::wait_until(|game: &Game| game.frame == *frame));
            yield_!(co::tween(0.0, move |game: &mut Game, _| *frame += game.frame));
        }
        for frame in constants.iter().skip(1) {
            yield_!(co::wait_until(move |game: &Game| game.frame == *frame));
        }
        game.note(format!("{frames:?}"));
    }
    assert_eq!(play(script(&[4, 5])).log, ["5: [2, 6]"]);
}
