//! Seeded random scenarios: the scheduler against a naive model, and against itself after a restore or a load.
//!
//! Set `MODEL_SEEDS` to run more of them.

mod naive;
mod real;
mod stage;

use std::rc::Rc;

use coroutine_runtime::Order;

use self::naive::Naive;
use self::real::Real;
use self::stage::{Engine, Stage};

const FRAMES: usize = 40;

fn scenarios(default: u64) -> impl Iterator<Item = (u64, Order)> {
    let seeds = std::env::var("MODEL_SEEDS").map_or(default, |seeds| seeds.parse().expect("MODEL_SEEDS is a number"));
    (0..seeds).flat_map(|seed| [(seed, Order::ByStart), (seed, Order::ByType)])
}

fn play(engine: Rc<dyn Engine>, stage: Stage, frames: usize) -> Stage {
    stage::perform(engine, stage, || (0..frames).for_each(|_| stage::frame()))
}

#[track_caller]
fn assert_same_trace(found: &[String], expected: &[String], scenario: &str) {
    if let Some(at) = (0..found.len().max(expected.len())).find(|&at| found.get(at) != expected.get(at)) {
        let before = expected[at.saturating_sub(40)..at].join("\n");
        panic!("{scenario}: after\n{before}\nexpected {:?}\nbut found {:?}", expected.get(at), found.get(at));
    }
}

#[test]
fn the_scheduler_does_what_a_list_scan_does() {
    let mut seen = String::new();
    for (seed, order) in scenarios(200) {
        let real = play(Rc::new(Real::new(order)), Stage::new(seed), FRAMES);
        let naive = play(Rc::new(Naive::new(order)), Stage::new(seed), FRAMES);
        assert_same_trace(&real.trace, &naive.trace, &format!("seed {seed}, {order:?}"));
        if seed.is_multiple_of(3) {
            let hooked = play(Rc::new(Real::new(order).with_hook()), Stage::new(seed), FRAMES);
            assert_same_trace(&hooked.trace, &naive.trace, &format!("seed {seed}, {order:?}, with a hook"));
        }
        if seed < 200 {
            seen.extend(real.trace);
        }
    }
    let waits = ["Ended(Finished)", "Ended(Failed)", "Ended(Gone)", "Event(", "One(Mail(1", "Both(", "Won(1"];
    let forwards = ["Some(Ended(Finished))", "Some(Ended(Stopped))", "Some(OutOfTime)", "Some(Blocked)"];
    for sign in waits.into_iter().chain(forwards).chain(["cleans up", "(Some(Paused), 3)", "dt 0.25,"]) {
        assert!(seen.contains(sign), "no scenario led to `{sign}`");
    }
}

#[test]
fn so_does_one_that_is_shrunk_restored_or_loaded_after_every_frame() {
    for (seed, order) in scenarios(30) {
        let mut stage = Stage::new(seed);
        let mut real = Rc::new(Real::new(order));
        for frame in 0..FRAMES {
            stage = play(real.clone(), stage, 1);
            if !(frame as u64 + seed).is_multiple_of(3) {
                real.shrink();
            }
            let moment = real.snapshot();
            real = Rc::new(Real::new(Order::ByStart));
            real.restore(&moment, (frame as u64 + seed).is_multiple_of(2));
        }
        let naive = play(Rc::new(Naive::new(order)), Stage::new(seed), FRAMES);
        assert_same_trace(&stage.trace, &naive.trace, &format!("seed {seed}, {order:?}"));
    }
}

#[test]
fn a_snapshot_or_a_save_at_any_frame_replays_the_same_trace_and_ids() {
    for (seed, order) in scenarios(6) {
        let original = Rc::new(Real::new(order));
        let mut stage = Stage::new(seed);
        let mut moments = Vec::new();
        for _ in 0..FRAMES {
            moments.push((original.snapshot(), stage.clone()));
            stage = play(original.clone(), stage, 1);
        }
        let ids = original.ids();

        // One that has met the types in another order.
        let stranger = Rc::new(Real::new(Order::ByStart));
        play(stranger.clone(), Stage::new(!seed), 5);
        for (frame, (snapshot, then)) in moments.into_iter().enumerate() {
            let engine = if frame % 2 == 0 { &original } else { &stranger };
            engine.restore(&snapshot, frame % 4 >= 2);
            let replay = play(engine.clone(), then, FRAMES - frame);
            assert_same_trace(&replay.trace, &stage.trace, &format!("seed {seed}, {order:?}, from frame {frame}"));
            assert_eq!(engine.ids(), ids);
        }
    }
}
