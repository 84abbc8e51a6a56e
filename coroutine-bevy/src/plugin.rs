//! Drives the four parts of a frame from Bevy's schedules and clocks.

use bevy_app::{App, First, FixedUpdate, Last, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, TimeSystems, Virtual};
use coroutine_runtime::Scheduler;

use crate::scheduler::Label;
use crate::schedulers::Schedulers;
use crate::{MainScheduler, runner::Runner, waits};

/// Adds [`Coroutines`](crate::Coroutines) to the app, and runs them in [`CoroutineSystems`].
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
///
/// A run condition on this set in `Update` also stops the clocks, so each wait keeps what it had left.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CoroutineSystems;

impl Plugin for CoroutinePlugin {
    fn build(&self, app: &mut App) {
        Schedulers::add::<MainScheduler>(app, Scheduler::builder());
        app.configure_sets(First, CoroutineSystems.after(TimeSystems))
            .add_systems(First, begin_frame.in_set(CoroutineSystems))
            .add_systems(FixedUpdate, fixed_update.in_set(CoroutineSystems))
            .add_systems(Update, update.in_set(CoroutineSystems))
            .add_systems(Last, end_of_frame.in_set(CoroutineSystems));
    }
}

fn scope<T>(world: &mut World, work: impl FnOnce(&Runner, &mut World) -> T) -> T {
    Schedulers::scope(Label::of::<MainScheduler>(), world, work)
}

fn begin_frame(world: &mut World) {
    let clocks = world.get_resource::<Time<Virtual>>().zip(world.get_resource::<Time<Real>>());
    let (scaled, real) = clocks.expect("`CoroutinePlugin` needs Bevy's clocks: add `TimePlugin` to the app");
    let (dt, real_dt) = (scaled.delta(), real.delta());
    scope(world, |runner, _| {
        // A run condition has kept the last update pass back. That frame stays open, and the clocks stand still.
        if !runner.scheduler.is_before_update() {
            // The count of fixed passes is ignored, since Bevy keeps its own.
            runner.scheduler.begin_frame_apart(dt, real_dt);
        }
    });
}

fn fixed_update(world: &mut World) -> Result {
    // The step being run, which `timestep()` is not if an earlier system has just changed it.
    let step = world.resource::<Time<Fixed>>().delta();
    scope(world, |runner, world| {
        // It is zero when the schedule is run by hand before the clock's first step.
        if !step.is_zero() {
            runner.scheduler.set_fixed_step(step)?;
        }
        runner.scheduler.fixed_update(world);
        Ok(())
    })
}

fn update(world: &mut World) {
    scope(world, |runner, world| {
        waits::prepare_update(&runner.scheduler, world);
        runner.scheduler.update(world);
    });
}

fn end_of_frame(world: &mut World) {
    scope(world, |runner, world| runner.scheduler.end_of_frame(world));
}
