//! Loans, and closures that are made again at each resume.

#[path = "../common/mod.rs"]
mod common;

mod closures;
mod fixture;
mod loans;
mod replay;
mod stopping;

use coroutine_runtime::{Scheduler, Script};

const DT: f32 = 0.25;

#[derive(Clone, Debug, Default, PartialEq)]
struct Game {
    log: Vec<String>,
    enemies: Vec<i32>,
    frame: u32,
    alpha: f32,
}

impl Game {
    fn new() -> Self {
        Self { enemies: vec![0, 10], ..Self::default() }
    }

    fn note(&mut self, line: impl std::fmt::Display) {
        self.log.push(format!("{}: {line}", self.frame));
    }

    fn tick(&mut self, sched: &Scheduler<Self>) {
        self.frame += 1;
        sched.tick(DT, self);
    }
}

impl AsMut<Vec<i32>> for Game {
    fn as_mut(&mut self) -> &mut Vec<i32> {
        &mut self.enemies
    }
}

/// The game once `script` has ended.
fn play(script: impl Script<Game>) -> Game {
    let (sched, mut game) = (Scheduler::new(), Game::new());
    let id = sched.execute_once(script, &mut game);
    while sched.status(id).is_some() {
        assert!(game.frame < 100, "the script does not end: {game:?}");
        game.tick(&sched);
    }
    game
}
