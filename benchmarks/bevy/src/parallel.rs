//! A crowd whose scripts have real work to do, on one thread and on two.
//!
//! Bevy's thread pool is global, so each count of threads runs in a process of its own.

use std::env;
use std::process::Command;
use std::time::Instant;

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use coroutine_benchmarks::{best, report_target};
use coroutine_bevy::CrowdScript;
use coroutine_runtime as co;

use crate::{Count, new_app, populate, rounds};

const THREADS: &str = "BENCHMARK_THREADS";
const FRAMES: usize = 10;

/// In each frame, it tries 16 headings against 8 obstacles, and takes the clearest.
#[co::coroutine(clone)]
fn steer(#[world] count: &mut Mut<'_, Count>, mut position: Vec2) {
    let obstacles: [Vec2; 8] = std::array::from_fn(|index| position + Vec2::from_angle(index as f32) * 20.0);
    loop {
        let step = |heading: u64| position + Vec2::from_angle(heading as f32 * 0.4);
        let danger = |heading| obstacles.iter().map(|obstacle| obstacle.distance(step(heading)).recip()).sum::<f32>();
        let (heading, _) =
            (0..16).map(|heading| (heading, danger(heading))).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        position = step(heading);
        count.0 += heading;
        yield_!();
    }
}

/// If this process is a child, prints the nanoseconds of its best frame and a checksum.
pub fn run_as_child() -> bool {
    let Ok(threads) = env::var(THREADS) else { return false };
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads.parse().unwrap()).build());
    let mut app = new_app();
    app.add_systems(Update, CrowdScript::<&mut Count>::tick_all);
    let script = |number| CrowdScript::<&mut Count>::new(steer(Vec2::splat(number as f32)));
    populate(&mut app, |number, mut entity| _ = entity.insert(script(number)));
    let (mut round, mut checksum) = (rounds(app, FRAMES), 0);
    let nanos = best((0..10).map(|_| {
        let began = Instant::now();
        checksum += round();
        began.elapsed().as_secs_f64() * 1e9 / FRAMES as f64
    }));
    println!("{nanos} {checksum}");
    true
}

fn run_child(threads: usize) -> (f64, String) {
    let output = Command::new(env::current_exe().unwrap()).env(THREADS, threads.to_string()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let (nanos, checksum) = text.split_once(' ').expect("the child has failed");
    (nanos.parse().unwrap(), checksum.into())
}

pub fn run() {
    let runs = [(); 3].map(|()| [1, 2].map(run_child));
    assert!(runs.as_flattened().iter().all(|(_, checksum)| *checksum == runs[0][0].1), "the threads did other work");
    let [one, two] = [0, 1].map(|index| best(runs.iter().map(|run| run[index].0)));
    println!("\n10,000 crowd scripts that steer");
    println!("  {one:.0} ns per frame on one thread, {two:.0} on two: {:.2} times as fast", one / two);
    report_target("two threads / one", two / one, 0.667);
}
