//! A script with every kind of loan and closure is copied, saved and stopped in every frame.

use coroutine_runtime::save::{Registry, Save};
use coroutine_runtime::{self as co, CoroutineId, Scheduler, Wait};

use crate::Game;
use crate::loans::{reload, say, shoot, walk};

const FRAMES: u32 = 24;

#[co::coroutine(clone, save)]
fn burst(#[world] game: &mut Game, #[lent] ammo: &mut u32, #[lent] cry: &str) {
    yield_!(say(lend!(&cry[1..])));
    let left = yield_!(shoot(lend!(ammo), 2).finally(reload(lend!(ammo))));
    yield_!(co::wait_until(|game: &Game| game.frame % 3 == left % 3 && *ammo > left));
}

#[co::coroutine(clone, save)]
fn heal(#[world] hp: &mut i32, #[lent] potions: &mut [i32]) {
    for potion in potions.iter_mut() {
        yield_!();
        *hp += std::mem::take(potion);
    }
}

fn smooth(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

fn is_odd_frame(game: &Game) -> bool {
    game.frame % 2 == 1
}

#[co::coroutine(clone, save)]
fn fight(#[world] game: &mut Game, target: usize) {
    let (mut ammo, mut potions, mut lanes) = (6, [3, 4, 5], vec![0, 1, 2]);
    yield_!(burst(lend!(&mut ammo), lend!(&format!("_{ammo} left"))));
    yield_!(say("a constant"));
    let ended = yield_!(co::timeout(
        2.0,
        co::race((
            shoot(lend!(&mut ammo), 9).boxed().finally(reload(lend!(&mut ammo))),
            co::wait_while(|_: &Game| ammo > 5),
            Wait::Secs(5.0),
        ))
    ));
    game.note(format!("{ended:?}"));
    yield_!(co::all([walk(lend!(&mut game.enemies[target]), 7), walk(lend!(&mut game.enemies[1 - target]), 2)]));
    for lane in &mut lanes {
        yield_!(walk(lend!(lane), 2).finally(co::tween(0.0, |game: &mut Game, t| game.alpha += t)));
    }
    yield_!(heal(lend!(&mut potions[target..])).map_world(|game: &mut Game| &mut game.enemies[target]));
    let (from, mut calls) = (game.alpha, 0);
    yield_!(co::all((
        co::tween(1.0, |game: &mut Game, t| game.alpha = from + t).ease(smooth).real_time(),
        co::tween(0.75, move |game: &mut Game, t| {
            calls += 1;
            game.note(format!("{calls} at {t}, {}", game.alpha));
        })
        .ease(|t| t * from),
    )));
    yield_!(co::wait_while(is_odd_frame));
    game.note(format!("{ammo} {potions:?} {lanes:?} {calls}"));
}

fn opening() -> (Scheduler<Game>, Game, CoroutineId) {
    let (sched, mut game) = (Scheduler::new(), Game::new());
    let id = sched.execute_once(fight(1), &mut game);
    (sched, game, id)
}

/// Plays with a copy in place of the scheduler after each frame, and stops the script after frame `stop`.
fn play(stop: u32, copy: impl Fn(Scheduler<Game>) -> Scheduler<Game>) -> Game {
    let (mut sched, mut game, id) = opening();
    while game.frame < FRAMES {
        sched = copy(sched);
        if game.frame == stop {
            sched.stop(id);
        }
        game.tick(&sched);
    }
    assert_eq!(sched.status(id), None);
    game
}

fn check(copy: impl Fn(Scheduler<Game>) -> Scheduler<Game>) {
    for stop in 0..=FRAMES {
        assert_eq!(play(stop, &copy), play(stop, |same| same), "stopped after frame {stop}");
    }
}

#[test]
fn the_uninterrupted_result() {
    let game = play(FRAMES, |same| same);
    let loans = ["0: 6", "1: left", "4: reload at 4", "4: a", "5: constant", "10: reload at 5", "10: Ok(Second(()))"];
    let closures = ["18: 1 at 0, 3", "19: 2 at 1, 3.15625", "20: 3 at 2, 3.5", "21: 4 at 1, 3.84375"];
    assert_eq!(game.log, [&loans[..], &closures, &["22: 9 [3, 0, 0] [2, 2, 2] 0"]].concat());
    assert_eq!((game.enemies, game.alpha), (vec![2, 16], 4.0));
}

#[test]
fn a_stop_runs_the_cleanups_of_that_frame_and_nothing_else() {
    let whole = play(FRAMES, |same| same).log;
    let mut cleaned_up = 0;
    for stop in 0..FRAMES {
        let log = play(stop, |same| same).log;
        let (before, after) = log.split_at(log.iter().zip(&whole).take_while(|(a, b)| a == b).count());
        assert!(before.iter().all(|line| whole.contains(line)));
        assert!(after.iter().all(|line| line.starts_with(&format!("{}: reload", stop + 1))), "{stop}: {after:?}");
        cleaned_up += after.len();
    }
    assert!(cleaned_up >= 5, "{cleaned_up}");
}

#[test]
fn snapshots() {
    check(|sched| {
        let copy = Scheduler::new();
        copy.restore(&sched.snapshot().unwrap()).unwrap();
        copy
    });
}

#[test]
fn saves() {
    let registry = Registry::new().with(fight);
    check(|sched| {
        let (text, copy) = (serde_json::to_string(&sched.save(&registry).unwrap()).unwrap(), Scheduler::new());
        copy.load(&serde_json::from_str::<Save>(&text).unwrap(), &registry).unwrap();
        copy
    });
}
