//! The names that loans and closures add to a save. Treat an edit here as a patch to a released game.

use std::fs;
use std::path::Path;

use coroutine_runtime::save::{Registry, Save};
use coroutine_runtime::{self as co, Scheduler};

use crate::Game;

#[co::coroutine(save = "count")]
fn count(#[lent] number: &mut u32, #[lent] label: &str) {
    yield_!(co::Wait::Frames(2));
    *number += label.len() as u32;
}

fn wait_while<F: FnMut(&Game) -> bool>(is_done: F) -> co::WaitUntil<F> {
    co::wait_until(is_done)
}

#[co::coroutine(save = "everything")]
fn everything(#[world] game: &mut Game) {
    let (mut first, mut second) = (1, 10);
    yield_!(co::all((
        co::all([count(lend!(&mut first), "ab"), count(lend!(&mut second), "c")]),
        count(lend!(&mut first), lend!(&"d".repeat(4))),
        co::tween(1.0, |game: &mut Game, t| game.alpha = t * first as f32).real_time(),
        co::wait_until(|_: &Game| second > 10),
        wait_while(|game| game.frame == 3),
    )));
    game.note(format!("{first} {second} {}", game.alpha));
}

#[test]
fn it_loads_and_is_written_again() {
    let (sched, mut game, registry) = (Scheduler::new(), Game::new(), Registry::new().with(everything));
    sched.execute_once(everything(), &mut game);
    game.tick(&sched);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/save/format-2/loans.json");
    let (text, loaded) = (fs::read_to_string(path).unwrap(), Scheduler::new());
    assert_eq!(serde_json::to_string(&sched.save(&registry).unwrap()).unwrap(), text);
    loaded.load(&serde_json::from_str::<Save>(&text).unwrap(), &registry).unwrap();
    assert_eq!(serde_json::to_string(&loaded.save(&registry).unwrap()).unwrap(), text);
    (0..5).for_each(|_| game.tick(&loaded));
    assert_eq!(game.log, ["4: 7 11 7"]);
}
