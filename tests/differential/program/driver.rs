//! Runs both forms of a case, and prints each run under a heading.

use std::panic::{self, AssertUnwindSafe};

use coroutine_runtime::{CoroutineId, Scheduler, Status};

use crate::plain::{STOP_AT, Stopped, WORLD, YIELDS};
use crate::prelude::World;

pub const YIELD: &str = "-- yield";
const PANICKED: &str = "-- panicked";
const MOST_YIELDS: usize = 10_000;

/// A `stop` of 0 runs to the end.
pub fn compare(case: usize, plain: fn(usize) -> usize, coroutine: fn(usize)) {
    panic::set_hook(Box::new(|_| {}));
    let both = |stop| {
        println!("==== {case} plain {stop}");
        let yields = plain(stop);
        println!("==== {case} coroutine {stop}");
        coroutine(stop);
        yields
    };
    for stop in 1..=both(0) {
        both(stop);
    }
}

/// Gives the number of yields.
pub fn plain(stop: usize, entry: fn()) -> usize {
    let mut world = World::sample();
    WORLD.set(&raw mut world);
    YIELDS.set(0);
    STOP_AT.set(stop);
    if panic::catch_unwind(entry).is_err_and(|cause| !cause.is::<Stopped>()) {
        println!("{PANICKED}");
    }
    println!("{world:?}");
    YIELDS.get()
}

pub fn coroutine(stop: usize, start: fn(&Scheduler<World>, &mut World) -> CoroutineId) {
    let (scheduler, mut world) = (Scheduler::new(), World::sample());
    let run = AssertUnwindSafe(|| {
        let id = start(&scheduler, &mut world);
        for yields in (1..MOST_YIELDS).take_while(|_| scheduler.status(id) == Some(Status::Running)) {
            println!("{YIELD}");
            if yields == stop {
                scheduler.stop(id);
            } else {
                scheduler.tick(1.0_f32, &mut world);
            }
        }
    });
    if panic::catch_unwind(run).is_err() {
        println!("{PANICKED}");
    }
    println!("{world:?}");
}
