//! Ten thousand entities in a headless Bevy app. Each figure is a whole `App::update`.

mod hits;
mod parallel;
mod patrol;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use coroutine_benchmarks::run_scenes;

const ENTITIES: usize = 10_000;

/// The work that an entity has done.
#[derive(Component, Default)]
struct Count(u64);

fn new_app() -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins).insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(16)));
    app
}

/// Spawns the entities, and hands `each` its number and each.
fn populate(app: &mut App, mut each: impl FnMut(usize, EntityWorldMut<'_>)) {
    (0..ENTITIES).for_each(|number| each(number, app.world_mut().spawn(Count::default())));
}

/// A round of `frames` frames, which returns the work done in it. It first runs two, to get past the start.
fn rounds(mut app: App, frames: usize) -> impl FnMut() -> u64 {
    let mut counts = app.world_mut().query::<&mut Count>();
    let mut round = move || {
        (0..frames).for_each(|_| app.update());
        counts.iter_mut(app.world_mut()).map(|mut count| std::mem::take(&mut count.0)).sum()
    };
    (0..2).for_each(|_| _ = round());
    round
}

fn main() {
    if !parallel::run_as_child() {
        run_scenes(&[
            ("busy", patrol::busy),
            ("resting", patrol::resting),
            ("hits", hits::run),
            ("parallel", parallel::run),
        ]);
    }
}
