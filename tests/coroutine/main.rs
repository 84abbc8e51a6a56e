//! Coroutine functions driven by hand: their signatures, their state, and what they cost.

mod by_hand;
#[path = "../common/mod.rs"]
mod common;
mod data;
mod early_release;
mod layout;
mod lints;
mod panics;
mod scale;
mod signatures;
mod traits;

use std::cell::RefCell;

/// Resumes a call until it returns, and gives its result and how many times it yielded.
macro_rules! finish {
    ($call:expr) => {
        $crate::finish!($call, &mut ())
    };
    ($call:expr, $world:expr) => {{
        let (mut running, world, mut yields) = ($call.start(), $world, 0);
        loop {
            match running.resume(world, &coroutine_runtime::Time::new()) {
                coroutine_runtime::Step::Yield(_) => yields += 1,
                coroutine_runtime::Step::Done(result) => break (result, yields),
            }
        }
    }};
}

pub(crate) use finish;

thread_local! {
    static DROPS: RefCell<Vec<String>> = RefCell::default();
}

/// Logs its drop, and whether a panic caused it.
struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        let suffix = if std::thread::panicking() { "!" } else { "" };
        DROPS.with_borrow_mut(|drops| drops.push(format!("{}{suffix}", self.0)));
    }
}

/// What has been dropped since the last call.
fn drops() -> Vec<String> {
    DROPS.take()
}
