//! Drives the four parts of a frame from Bevy's schedules and clocks.

use bevy_app::{App, First, FixedUpdate, Last, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, TimeSystems, Virtual};
use coroutine_runtime::Scheduler;

use crate::Coroutines;
use crate::owner::WatchedComponents;

/// Adds [`Coroutines`] to the app, and runs them in [`CoroutineSystems`].
///
/// It needs Bevy's `TimePlugin`, which is part of `DefaultPlugins` and `MinimalPlugins`.
#[derive(Debug, Default)]
pub struct CoroutinePlugin;

/// The systems that run scripts, to order your own against.
///
/// | schedule | what happens |
/// | --- | --- |
/// | `First` | the scripts' clocks advance, after Bevy's |
/// | `FixedUpdate` | `Wait::FixedUpdate` ends |
/// | `Update` | every other wait ends |
/// | `Last` | `Wait::EndOfFrame` ends |
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CoroutineSystems;

impl Plugin for CoroutinePlugin {
    fn build(&self, app: &mut App) {
        app.insert_non_send(Coroutines::new())
            .init_resource::<WatchedComponents>()
            .configure_sets(First, CoroutineSystems.after(TimeSystems))
            .add_systems(First, begin_frame.in_set(CoroutineSystems))
            .add_systems(FixedUpdate, fixed_update.in_set(CoroutineSystems))
            .add_systems(Update, update.in_set(CoroutineSystems))
            .add_systems(Last, end_of_frame.in_set(CoroutineSystems));
    }
}

fn begin_frame(coroutines: NonSend<Coroutines>, scaled: Option<Res<Time<Virtual>>>, real: Option<Res<Time<Real>>>) {
    let (scaled, real) = scaled.zip(real).expect("`CoroutinePlugin` needs Bevy's clocks: add `TimePlugin` to the app");
    // The count of fixed passes is ignored, since Bevy keeps its own.
    coroutines.begin_frame_apart(scaled.delta(), real.delta());
}

fn fixed_update(world: &mut World) -> Result {
    // The step being run, which `timestep()` is not if an earlier system has just changed it.
    let step = world.resource::<Time<Fixed>>().delta();
    // It is zero when the schedule is run by hand before the clock's first step.
    if !step.is_zero() {
        world.non_send::<Coroutines>().set_fixed_step(step)?;
    }
    Coroutines::scope(world, Scheduler::fixed_update);
    Ok(())
}

fn update(world: &mut World) {
    Coroutines::scope(world, Scheduler::update);
}

fn end_of_frame(world: &mut World) {
    Coroutines::scope(world, Scheduler::end_of_frame);
}
