//! A scheduler with a log, and the small scripts that the tests combine.

use std::cell::RefCell;
use std::fmt::{Debug, Display};
use std::mem;

use coroutine_runtime::{self as co, Scheduler, Time, Wait, Yieldable};

/// The length of a frame, which is five fixed steps.
pub const DT: f32 = 0.1;

thread_local! {
    // Outside the world, so that destructors can write to it.
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub fn log(line: impl Display) {
    LOG.with_borrow_mut(|log| log.push(line.to_string()));
}

/// What has been logged since the last call.
pub fn logged() -> String {
    LOG.with_borrow_mut(mem::take).join(", ")
}

/// Logs its drop.
pub struct Guard(pub &'static str);

impl Drop for Guard {
    fn drop(&mut self) {
        log(format_args!("drop {}", self.0));
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Game {
    pub hp: u32,
    pub values: Vec<f32>,
}

pub struct Stage {
    pub sched: Scheduler<Game>,
    pub game: Game,
    failures: std::rc::Rc<RefCell<Vec<String>>>,
}

impl Stage {
    pub fn new() -> Self {
        let stage = Self { sched: Scheduler::new(), game: Game::default(), failures: Default::default() };
        let failures = stage.failures.clone();
        stage.sched.on_failure(move |failure| failures.borrow_mut().push(failure.to_string()));
        stage
    }

    /// Starts a coroutine that yields `script`, and logs the result and its frame.
    pub fn play<X: Yieldable<Game, Output: Debug> + 'static>(&mut self, script: X) -> co::CoroutineId {
        self.sched.execute_once(report(script), &mut self.game)
    }

    /// Runs `frames` frames, and gives what has been logged.
    pub fn run(&mut self, frames: u32) -> String {
        for _ in 0..frames {
            self.sched.tick(DT, &mut self.game);
        }
        logged()
    }

    #[track_caller]
    pub fn assert_failed_with(&self, cause: &str) {
        let failures = self.failures.take();
        assert!(matches!(&failures[..], [failure] if failure.contains(cause)), "not one `{cause}`: {failures:?}");
    }

    pub fn take_failures(&self) -> Vec<String> {
        self.failures.take()
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.take_failures(), [""; 0], "a coroutine failed that should not have");
        }
    }
}

#[co::coroutine]
pub fn report<X: Yieldable<Game, Output: Debug>>(#[world] _game: &mut Game, #[time] time: Time, script: X) {
    let result = yield_!(script);
    log(format_args!("{result:?}@{}", time.frame()));
}

/// Logs its name, and never yields.
#[co::coroutine(clone)]
pub fn note(name: &'static str) {
    log(name);
}

/// Logs its name and the frame once `wait` is over, and returns the name.
#[co::coroutine(clone)]
pub fn after(#[time] time: Time, wait: Wait, name: &'static str) -> &'static str {
    yield_!(wait);
    log(format_args!("{name}@{}", time.frame()));
    name
}

/// Logs its name and the frame after each of `count` waits.
#[co::coroutine(clone)]
pub fn repeat(#[time] time: Time, count: u32, wait: Wait, name: &'static str) {
    for _ in 0..count {
        yield_!(wait);
        log(format_args!("{name}@{}", time.frame()));
    }
}

/// Holds a guard for the length of `wait`.
#[co::coroutine]
pub fn hold(wait: Wait, name: &'static str) {
    let _guard = Guard(name);
    yield_!(wait);
}

#[co::coroutine]
pub fn panic_after(wait: Wait) {
    yield_!(wait);
    panic!("boom");
}

/// Stops every coroutine, its own included, once `wait` is over.
#[co::coroutine]
pub fn stop_all_after(#[scheduler] sched: &Scheduler<Game>, wait: Wait) {
    yield_!(wait);
    sched.stop_all();
}

pub const FOREVER: Wait = Wait::Secs(f32::INFINITY);
