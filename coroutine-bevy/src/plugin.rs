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
/// A run condition on this set in `Update` pauses every script, and each wait keeps what it had left.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CoroutineSystems;

/// How far the scripts' frame has come. It stays open for as long as a run condition keeps its update pass back.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
enum Frame {
    #[default]
    Updated,
    Begun,
    /// One of Bevy's frames has gone by since it began.
    Stalled,
}

impl Plugin for CoroutinePlugin {
    fn build(&self, app: &mut App) {
        Schedulers::add::<MainScheduler>(app, Scheduler::builder());
        app.init_resource::<Frame>()
            .configure_sets(First, CoroutineSystems.after(TimeSystems))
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
    if *world.resource::<Frame>() == Frame::Updated {
        *world.resource_mut() = Frame::Begun;
        // The count of fixed passes is ignored, since Bevy keeps its own.
        scope(world, |runner, _| runner.scheduler.begin_frame_apart(dt, real_dt));
    } else {
        *world.resource_mut() = Frame::Stalled;
    }
}

fn fixed_update(world: &mut World) -> Result {
    if *world.resource::<Frame>() == Frame::Stalled {
        return Ok(());
    }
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
    *world.resource_mut() = Frame::Updated;
    scope(world, |runner, world| {
        waits::prepare_update(&runner.scheduler, world);
        runner.scheduler.update(world);
    });
}

fn end_of_frame(world: &mut World) {
    if *world.resource::<Frame>() == Frame::Updated {
        scope(world, |runner, world| runner.scheduler.end_of_frame(world));
    }
}
