//! One resume of one coroutine, beside a hand-written enum, an `async fn` and three peers.
//!
//! Every script runs the same loop: add a counter to a sum outside it, and yield. Each resume is a real call that the
//! optimiser cannot see through, as it would be from a scheduler.

mod futures;
mod hand_written;
mod loans;
mod ours;
mod peers;

use std::hint::black_box;

use coroutine_benchmarks::{Contest, wanted};

const RESUMES: usize = 20_000;
const ROUNDS: usize = 301;

trait Resume {
    fn resume(&mut self);

    /// What the script has added up so far.
    fn sum(&self) -> u64;
}

/// One round of `script`.
fn rounds<'a>(mut script: impl Resume + 'a) -> impl FnMut() -> u64 + 'a {
    move || {
        let script: &mut dyn Resume = black_box(&mut script);
        for _ in 0..RESUMES {
            script.resume();
        }
        script.sum()
    }
}

/// A script whose driver holds the sum, and lends it to each resume.
struct Lending<F>(F, u64);

impl<F: FnMut(&mut u64)> Resume for Lending<F> {
    fn resume(&mut self) {
        (self.0)(&mut self.1);
    }

    fn sum(&self) -> u64 {
        self.1
    }
}

fn main() {
    if wanted("flat") {
        Contest::new("flat", "resume", RESUMES)
            .with("ours", rounds(ours::flat()))
            .with("hand-written enum", rounds(hand_written::flat()))
            .with("async fn", rounds(futures::flat()))
            .with("genawaiter", rounds(peers::genawaiter_flat()))
            .with("corosensei", rounds(peers::corosensei_flat()))
            .with("diapause", rounds(peers::diapause_flat()))
            .run(ROUNDS, "async fn")
            .target("ours", "async fn", 0.8);
    }
    if wanted("deep") {
        Contest::new("depth 8", "resume", RESUMES)
            .with("ours", rounds(ours::deep()))
            .with("hand-written enum", rounds(hand_written::deep()))
            .with("async fn", rounds(futures::deep()))
            .with("genawaiter", rounds(peers::genawaiter_deep()))
            .with("corosensei", rounds(peers::corosensei_deep()))
            .with("diapause", rounds(peers::diapause_deep()))
            .run(ROUNDS, "async fn")
            .target("ours", "async fn", 1.15);
    }
    if wanted("loans") {
        loans::run();
    }
    if wanted("large") {
        Contest::new("a [u8; 4096] kept across two yields", "resume", RESUMES)
            .with("ours", rounds(ours::large()))
            .with("async fn", rounds(futures::large()))
            .with("diapause", rounds(peers::diapause_large()))
            .run(ROUNDS, "async fn")
            .target("ours", "async fn", 1.5);
    }
    if wanted("loops") {
        short_and_long("a loop over a slice", ours::slice);
        short_and_long("a loop over the words of a string", ours::string);
    }
}

/// A step of a loop must cost the same however many items there are.
fn short_and_long<R: Resume>(title: &str, script: impl Fn(usize) -> R) {
    Contest::new(title, "resume", RESUMES)
        .with("100 items", rounds(script(100)))
        .with("100,000 items", rounds(script(100_000)))
        .run(ROUNDS, "100 items")
        .target("100,000 items", "100 items", 1.1);
}

/// Calls `$level!(name, child)` for the seven levels above a leaf. The outermost is `level8`.
macro_rules! levels {
    ($level:ident) => {
        $level!(level2, leaf);
        $level!(level3, level2);
        $level!(level4, level3);
        $level!(level5, level4);
        $level!(level6, level5);
        $level!(level7, level6);
        $level!(level8, level7);
    };
}

pub(crate) use levels;

/// More turns than any run takes, in a number that the optimiser cannot see.
fn turns() -> u64 {
    black_box(u64::MAX)
}
