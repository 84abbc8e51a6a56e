//! The plugin, on a real headless `App` with the multi-threaded executor.

mod clocks;
mod commands;
mod entities;
mod failures;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use coroutine_bevy::{CoroutinePlugin, Coroutines};
use coroutine_runtime::{self as co, Wait};

const FRAME: Duration = Duration::from_millis(100);

#[derive(Resource, Default)]
struct Log(Vec<String>);

/// An app whose frames take `FRAME`, except the first, which Bevy gives no time.
fn new_app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), CoroutinePlugin, TimePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Log>();
    app
}

/// The same, past that first frame.
fn running_app() -> App {
    let mut app = new_app();
    app.update();
    app
}

fn apply<T>(app: &mut App, queue: impl FnOnce(&mut Commands) -> T) -> T {
    let result = queue(&mut app.world_mut().commands());
    app.world_mut().flush();
    result
}

/// Runs `frames` frames, and takes all that has been logged.
fn play(app: &mut App, frames: u32) -> Vec<String> {
    (0..frames).for_each(|_| app.update());
    std::mem::take(&mut app.world_mut().resource_mut::<Log>().0)
}

fn coroutines(app: &App) -> &Coroutines {
    app.world().non_send()
}

fn log(world: &mut World, line: impl Into<String>) {
    world.resource_mut::<Log>().0.push(line.into());
}

#[co::coroutine]
fn say(#[world] world: &mut World, line: &'static str) {
    log(world, line);
}

/// Logs `line` at once, and again after each `wait`.
#[co::coroutine]
fn repeat(#[world] world: &mut World, line: &'static str, wait: Wait) {
    loop {
        log(world, line);
        yield_!(wait);
    }
}

const SILENCE: [&str; 0] = [];
