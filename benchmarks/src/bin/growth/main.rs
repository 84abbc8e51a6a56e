//! Ten times the work has to take under twenty times as long, for every call. Name scenes to run only those.

mod calls;
mod chains;
mod events;
mod machines;

use std::time::{Duration, Instant};

use coroutine_benchmarks::{report_target, wanted};

/// Small enough that both sizes fit in the cache, so that the ratio shows the work and not the memory.
const SMALL: usize = 1_000;
const ROUNDS: usize = 25;

/// A name, and a function that sets up that much work and [times](time) it.
type Scene = (&'static str, fn(usize) -> Duration);

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let began = Instant::now();
    let _result = std::hint::black_box(work());
    began.elapsed()
}

fn main() {
    // Once glibc has seen a block this large freed, it stops giving memory back. Otherwise only the larger size would
    // pay for page faults.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
    println!("{SMALL} and {} of each", 10 * SMALL);
    let scenes = [calls::SCENES, chains::SCENES, events::SCENES, machines::SCENES].concat();
    for (name, scene) in scenes.into_iter().filter(|(name, _)| wanted(name)) {
        let rounds = (0..ROUNDS).map(|_| [SMALL, 10 * SMALL].map(scene));
        let [small, large] = rounds.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).expect("there are rounds");
        report_target(&format!("{name:<34} {large:>9.2?} / {small:>9.2?}"), large.div_duration_f64(small), 20.0);
    }
}
