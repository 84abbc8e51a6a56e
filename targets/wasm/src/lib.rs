//! A scheduler in WebAssembly. `run.mjs` ticks it, as a page would from `requestAnimationFrame`.

use std::cell::RefCell;

use coroutine_runtime::{self as co, Scheduler, Snapshot, Wait, coroutines};

#[coroutines(clone)]
mod scripts {
    use super::*;

    #[coroutine]
    pub fn round(#[world] score: &mut u32) {
        let (quick, slow) = yield_!(co::all((roll(0.5, 1), roll(1.0, 2))));
        *score += quick + slow;
        for _ in 0..3 {
            yield_!(Wait::Frames(10));
            *score += 10;
        }
    }

    #[coroutine]
    fn roll(secs: f32, pips: u32) -> u32 {
        yield_!(Wait::Secs(secs));
        pips
    }
}

#[derive(Default)]
struct Game {
    scheduler: Scheduler<u32>,
    score: u32,
    checkpoint: (Snapshot<u32>, u32),
}

thread_local! {
    static GAME: RefCell<Game> = RefCell::default();
}

/// Starts a round.
#[unsafe(no_mangle)]
pub extern "C" fn start() {
    GAME.with_borrow_mut(|game| game.scheduler.execute_once(scripts::round(), &mut game.score));
}

/// Runs a frame, and returns the score.
#[unsafe(no_mangle)]
pub extern "C" fn tick(dt: f64) -> u32 {
    GAME.with_borrow_mut(|game| {
        game.scheduler.tick(dt, &mut game.score);
        game.score
    })
}

/// How many coroutines are left.
#[unsafe(no_mangle)]
pub extern "C" fn running() -> usize {
    GAME.with_borrow(|game| game.scheduler.len())
}

/// Remembers this moment.
#[unsafe(no_mangle)]
pub extern "C" fn checkpoint() {
    GAME.with_borrow_mut(|game| game.checkpoint = (game.scheduler.snapshot().unwrap(), game.score));
}

/// Goes back to the checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn rewind() {
    GAME.with_borrow_mut(|game| {
        game.scheduler.restore(&game.checkpoint.0).unwrap();
        game.score = game.checkpoint.1;
    });
}

/// That of the checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn checksum() -> u64 {
    GAME.with_borrow(|game| game.checkpoint.0.checksum())
}

#[test]
fn the_host_has_the_checksum_that_the_script_for_node_expects() {
    start();
    (0..45).for_each(|_| _ = tick(1.0 / 60.0));
    checkpoint();
    assert!(include_str!("../run.mjs").contains(&format!(", {}n)", checksum())), "{}", checksum());
}
