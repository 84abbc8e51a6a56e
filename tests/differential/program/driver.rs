//! Runs both forms of a case, and prints each run under a heading.

use std::panic;

use coroutine_runtime::{CoroutineId, Scheduler, Status};

use crate::plain::{STOP_AT, Stopped, WORLD, YIELDS};
use crate::prelude::World;

pub const YIELD: &str = "-- yield";
const PANICKED: &str = "-- panicked: ";
/// Follows a panic that nothing in the case caught.
const FAILED: &str = "-- failed";
const MOST_YIELDS: usize = 10_000;

/// A `stop` of 0 runs to the end.
pub fn compare(case: usize, plain: fn(usize) -> usize, coroutine: fn(usize)) {
    // Printed as it starts, so that its place among the other lines is compared too.
    panic::set_hook(Box::new(|info| {
        let payload = info.payload();
        let text = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied());
        println!("{PANICKED}{}", text.unwrap_or("a value that is not a string"));
    }));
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
        println!("{FAILED}");
    }
    println!("{world:?}");
    YIELDS.get()
}

pub fn coroutine(stop: usize, start: fn(&Scheduler<World>, &mut World) -> CoroutineId) {
    let (scheduler, mut world) = (Scheduler::new(), World::sample());
    scheduler.on_failure(|failure| if failure.is_panic() { println!("{FAILED}") } else { println!("{failure}") });
    let id = start(&scheduler, &mut world);
    for yields in (1..MOST_YIELDS).take_while(|_| scheduler.status(id) == Some(Status::Running)) {
        println!("{YIELD}");
        if yields == stop {
            scheduler.stop(id);
        } else {
            scheduler.tick(1.0_f32, &mut world);
        }
    }
    println!("{world:?}");
}
