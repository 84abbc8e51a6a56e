//! Loans inside combinators. `tests/language` compares each kind of loan with plain Rust.

use coroutine_runtime::{self as co, Step, Task, Time, Wait, Winner};

use crate::common::allocations;
use crate::{DT, Game, play};

#[co::coroutine(clone, save, debug)]
pub fn shoot(#[lent] ammo: &mut u32, shots: u32) -> u32 {
    for _ in 0..shots.min(*ammo) {
        yield_!();
        *ammo = ammo.saturating_sub(1);
    }
    *ammo
}

#[co::coroutine(clone, save, debug)]
pub fn reload(#[world] game: &mut Game, #[lent] ammo: &mut u32) {
    game.note(format!("reload at {ammo}"));
    *ammo = 9;
}

#[co::coroutine(clone, save, debug)]
pub fn walk(#[lent] x: &mut i32, to: i32) {
    while *x != to {
        *x += (to - *x).signum();
        yield_!();
    }
}

#[co::coroutine(clone, save, debug)]
pub fn say(#[world] game: &mut Game, #[lent] line: &str) {
    for word in 0..line.split(' ').count() {
        game.note(line.split(' ').nth(word).unwrap());
        yield_!();
    }
}

#[test]
fn branches_take_turns_with_one_local() {
    #[co::coroutine]
    fn script(#[world] game: &mut Game) {
        let mut ammo = 9;
        let left = yield_!(co::all((shoot(lend!(&mut ammo), 1), Wait::Frames(1), shoot(lend!(&mut ammo), 3))));
        game.note(format!("{left:?} {ammo}"));
    }
    assert_eq!(play(script()).log, ["3: (8, (), 5) 5"]);
}

#[test]
fn each_item_of_an_array_or_a_vec_has_its_own_loan() {
    #[co::coroutine]
    fn script(#[world] game: &mut Game) {
        let (mut a, mut b) = (1, 5);
        yield_!(co::all([walk(lend!(&mut game.enemies[1]), 8), walk(lend!(&mut game.enemies[0]), 1)]));
        let winner = yield_!(co::race(vec![shoot(lend!(&mut b), 4), shoot(lend!(&mut a), 4)]));
        game.note(format!("{winner:?} {a} {b}"));
    }
    let game = play(script());
    assert_eq!((game.enemies, game.log), (vec![1, 8], vec!["3: (1, 0) 0 4".to_owned()]));
}

#[test]
fn a_loser_cleans_up_with_its_loan_before_the_parent_goes_on() {
    #[co::coroutine]
    fn script(#[world] game: &mut Game) {
        let mut ammo = 7;
        let ended = yield_!(co::timeout(
            9.0,
            co::race((shoot(lend!(&mut ammo), 7).finally(reload(lend!(&mut ammo))), Wait::Frames(2)))
        ));
        assert!(matches!(ended, Ok(Winner::Second(()))));
        game.note(ammo);
        assert!(yield_!(co::timeout(DT, shoot(lend!(&mut ammo), 7).finally(reload(lend!(&mut ammo))))).is_err());
    }
    assert_eq!(play(script()).log, ["2: reload at 5", "2: 9", "3: reload at 8"]);
}

#[test]
fn a_mapped_child_gets_its_part_of_the_world_and_its_loan() {
    #[co::coroutine]
    fn recruit(#[world] enemies: &mut Vec<i32>, #[lent] next: &mut i32) {
        yield_!();
        enemies.push(*next);
        *next += 1;
    }

    #[co::coroutine]
    fn script(#[world] game: &mut Game) {
        let mut next = 1;
        yield_!(recruit(lend!(&mut next)).map_world(|game: &mut Game| &mut game.enemies));
        yield_!(co::all((recruit(lend!(&mut next)), recruit(lend!(&mut next)).boxed())).map_world_as_mut());
    }
    assert_eq!(play(script()).enemies, [0, 10, 1, 2, 3]);
}

#[test]
fn a_loan_from_the_world_is_found_again_after_the_game_has_moved_it() {
    #[co::coroutine]
    fn script(#[world] game: &mut Game) {
        yield_!(walk(lend!(&mut game.enemies[1]), 12));
    }
    let (mut task, mut game) = (Task::new(script()), Game::new());
    _ = task.tick(DT, &mut game);
    game.enemies = vec![0, 20];
    _ = task.tick(DT, &mut game);
    assert_eq!(game.enemies, [0, 19]);
}

#[test]
fn a_reference_that_outlives_the_call_needs_no_parent() {
    assert_eq!(play(say("go on")).log, ["0: go", "1: on"]);

    let (mut ammo, time) = (3, Time::new());
    #[co::coroutine]
    fn spend(#[lent] ammo: &mut u32) {
        yield_!(shoot(lend!(ammo), 2));
    }
    let mut running = spend(&mut ammo).start();
    while let Step::Yield(_) = running.resume(&mut (), &time) {}
    drop(running);
    assert_eq!(ammo, 1);
}

#[test]
fn lending_allocates_nothing_and_the_child_stores_no_reference() {
    #[co::coroutine]
    fn tick(#[lent] count: &mut u8) {
        yield_!();
        *count += 1;
    }

    #[co::coroutine]
    fn script() -> u8 {
        let mut count = 0;
        yield_!(co::all((tick(lend!(&mut count)).finally(tick_now(lend!(&mut count))), tick(lend!(&mut count)))));
        count
    }

    #[co::coroutine]
    fn tick_now(#[lent] count: &mut u8) {
        *count += 1;
    }

    #[co::coroutine]
    fn parent() {
        let mut count = 0;
        yield_!(tick(lend!(&mut count)));
    }

    let run = || {
        let mut task = Task::new(script());
        assert_eq!((0..3).find_map(|_| task.tick(DT, &mut ())), Some(3));
    };
    assert_eq!(allocations(run), 0);
    assert!(size_of_val(&parent().start()) <= 16);
}

#[test]
fn the_inspector_shows_the_owner_of_a_loan_and_not_the_loan() {
    #[co::coroutine(debug)]
    fn script() {
        let mut ammo = 4;
        yield_!(co::race((shoot(lend!(&mut ammo), 2), Wait::Secs(9.0))));
    }
    let mut running = script().start();
    _ = running.resume(&mut (), &Time::new());
    let stack = running.stack();
    let child = &stack.children[0].children[0];
    assert_eq!((stack.locals[0].name, &*stack.locals[0].value), ("ammo", "4"));
    assert_eq!((stack.children[0].name, child.name, child.locals.len()), ("race", "shoot", 0));
}

#[test]
fn a_world_that_borrows_lends_and_takes_closures() {
    struct Frame<'a> {
        game: &'a mut Game,
    }

    #[co::coroutine(clone, save)]
    fn greet(#[world] cx: &mut Frame<'_>, #[lent] name: &str) {
        yield_!();
        cx.game.note(name);
    }

    #[co::coroutine(clone)]
    fn script(#[world] cx: &mut Frame<'_>, until: u32) {
        let name = String::from("Ada");
        yield_!(co::all((greet(lend!(&name)), walk(lend!(&mut cx.game.enemies[0]), 2), greet("Bo"))));
        yield_!(co::wait_until(move |cx: &Frame<'_>| cx.game.frame >= until));
        yield_!(co::tween(DT, |cx: &mut Frame<'_>, t| cx.game.alpha = t));
        yield_!(say(lend!(&name)).map_world(|cx: &mut Frame<'_>| &mut *cx.game));
    }

    let (mut task, mut game) = (Task::<_, _, co::borrowing!(Frame<'_>)>::borrowing(script(4)), Game::new());
    while task.tick(DT, &mut Frame { game: &mut game }).is_none() {
        game.frame += 1;
    }
    assert_eq!((game.log, game.alpha), (["1: Ada", "1: Bo", "5: Ada"].map(String::from).to_vec(), 1.0));
}

#[test]
fn a_trait_s_method_takes_loans() {
    #[co::coroutines(clone, save)]
    trait Weapon: 'static {
        #[coroutine]
        fn fire(#[lent] &mut self, #[lent] target: &mut i32);

        #[coroutine]
        fn fire_twice(#[lent] &mut self, #[lent] target: &mut i32) {
            yield_!(Self::fire(lend!(self), lend!(target)));
            yield_!(Self::fire(lend!(self), lend!(target)));
        }
    }

    #[co::coroutines(clone, save)]
    impl Weapon for u8 {
        #[coroutine]
        fn fire(#[lent] &mut self, #[lent] target: &mut i32) {
            yield_!();
            *self += 1;
            *target -= i32::from(*self);
        }
    }

    #[co::coroutine(clone, save)]
    fn script(#[world] game: &mut Game) {
        let mut heat = 1_u8;
        yield_!(u8::fire_twice(lend!(&mut heat), lend!(&mut game.enemies[1])));
    }
    assert_eq!(play(script()).enemies, [0, 5]);
}

#[test]
fn a_loop_over_a_loan_that_shrinks_ends_early_or_says_that_its_item_is_gone() {
    #[co::coroutine]
    fn heal_all(#[lent] enemies: &mut [i32], #[lent] name: &str) {
        for (enemy, _) in enemies.iter_mut().zip(name.chars()) {
            yield_!();
            *enemy += 1;
        }
    }

    #[co::coroutine]
    fn heal_each(#[lent] enemies: &mut [i32]) {
        for enemy in enemies {
            yield_!();
            *enemy += 1;
        }
    }

    #[co::coroutine]
    fn script(#[world] game: &mut Game, is_zipped: bool) {
        if is_zipped {
            yield_!(heal_all(lend!(&mut game.enemies), "ab"));
        }
        yield_!(heal_each(lend!(&mut game.enemies)));
    }

    for (is_zipped, ticks) in [(false, 1), (false, 2), (true, 1), (true, 2)] {
        let (mut task, mut game) = (Task::new(script(is_zipped)), Game::new());
        (0..ticks).for_each(|_| _ = task.tick(DT, &mut game));
        game.enemies.pop();
        let ticked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| task.tick(DT, &mut game)));
        if ticks == 1 {
            assert!(ticked.is_ok() && game.enemies == [1], "{is_zipped}");
            continue;
        }
        let cause = ticked.unwrap_err();
        let text = cause.downcast_ref::<String>().map_or_else(|| *cause.downcast_ref().unwrap(), String::as_str);
        assert!(text.contains("no longer"), "{is_zipped} {ticks}: {text}");
    }
}
