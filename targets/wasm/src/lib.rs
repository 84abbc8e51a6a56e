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

#[co::coroutine]
fn bonus_from_a_thread(#[world] score: &mut u32) {
    *score += yield_!(co::on_thread(|| 1000).finally(consolation()));
}

#[co::coroutine]
fn consolation(#[world] score: &mut u32) {
    *score += 1;
}

#[derive(Default)]
struct Game {
    scheduler: Scheduler<u32>,
    score: u32,
    checkpoint: (Snapshot<u32>, u32),
}

thread_local! {
    static GAME: RefCell<Game> = RefCell::default();
    static FAILURES: RefCell<String> = RefCell::default();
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

/// Starts a script that needs a thread, which this target lacks.
#[unsafe(no_mangle)]
pub extern "C" fn start_bonus() {
    GAME.with_borrow_mut(|game| {
        game.scheduler.on_failure(|failure| FAILURES.with_borrow_mut(|text| *text += &format!("{failure}\n")));
        game.scheduler.execute_once(bonus_from_a_thread(), &mut game.score);
    });
}

/// Where the text of the failures so far lies in memory.
#[unsafe(no_mangle)]
pub extern "C" fn failures_address() -> *const u8 {
    FAILURES.with_borrow(|text| text.as_ptr())
}

/// The length of that text, in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn failures_len() -> usize {
    FAILURES.with_borrow(String::len)
}

#[test]
fn the_host_has_the_checksum_that_the_script_for_node_expects() {
    start();
    (0..45).for_each(|_| _ = tick(1.0 / 60.0));
    checkpoint();
    assert!(include_str!("../run.mjs").contains(&format!(", {}n)", checksum())), "{}", checksum());
}
