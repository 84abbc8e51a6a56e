//! The plugin, on a real headless `App` with the multi-threaded executor.

mod changes;
mod clocks;
mod commands;
mod crowds;
mod entities;
mod failures;
mod fight;
mod rollback;
mod saves;
mod schedulers;
mod states;
mod waits;

use std::cell::RefCell;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::error::FallbackErrorHandler;
use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use coroutine_bevy::*;
use coroutine_runtime::{self as co, Wait};

const FRAME: Duration = Duration::from_millis(100);

#[derive(Resource, Default)]
struct Log(Vec<String>);

/// Two of these threads run systems, however few cores there are.
fn task_pools() -> TaskPoolPlugin {
    TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(4) }
}

/// An app whose frames take `FRAME`, except the first, which Bevy gives no time.
fn new_app() -> App {
    let mut app = App::new();
    app.add_plugins((task_pools(), CoroutinePlugin, TimePlugin))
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

thread_local! {
    static ERRORS: RefCell<Vec<BevyError>> = const { RefCell::new(Vec::new()) };
}

/// Has the app's errors kept for `ERRORS.take()`.
fn keep_errors(app: &mut App) {
    app.insert_resource(FallbackErrorHandler(|error, _| ERRORS.with_borrow_mut(|errors| errors.push(error))));
}

#[track_caller]
fn only_error() -> BevyError {
    let [error] = ERRORS.take().try_into().unwrap();
    error
}

/// Spawns an entity with a script.
fn spawn_with(app: &mut App, call: impl co::Script<World> + Send) -> Entity {
    let mut entity = app.world_mut().spawn_empty();
    entity.start_coroutine(call);
    entity.id()
}

/// Ways to despawn every entity. Only the second finds the plugin's observers.
const WAYS_TO_CLEAR: [fn(&mut World); 2] = [World::despawn_all::<Without<IsResource>>, |world| {
    let all = world.iter_entities().filter(|entity| !entity.contains::<IsResource>());
    Vec::from_iter(all.map(|entity| entity.id())).into_iter().for_each(|entity| _ = world.despawn(entity));
}];

fn coroutines(app: &App) -> &Coroutines {
    app.world().non_send()
}

fn log(world: &mut World, line: impl Into<String>) {
    world.resource_mut::<Log>().0.push(line.into());
}

#[co::coroutine(clone, save)]
fn say(#[world] world: &mut World, line: &'static str) {
    log(world, line);
}

/// Logs `line` at once, and again after each `wait`.
#[co::coroutine(clone, save)]
fn repeat(#[world] world: &mut World, line: &'static str, wait: Wait) {
    loop {
        log(world, line);
        yield_!(wait);
    }
}

const SILENCE: [&str; 0] = [];
