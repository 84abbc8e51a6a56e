//! A scheduler in a schedule and on a clock of the game's choice.

use std::any::type_name;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::time::Duration;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;
use coroutine_runtime::{Scheduler, SchedulerBuilder};

use crate::scheduler::Label;
use crate::schedulers::Schedulers;
use crate::{SchedulerLabel, waits};

/// Adds the scheduler [`Coroutines<L>`](crate::Coroutines), and runs one of its frames each time a schedule runs.
///
/// That frame has one fixed pass unless its delta is zero, the update pass and the end-of-frame pass. `RealSecs`
/// follows the same clock as `Secs`, so a replay reads no other. With [`MainScheduler`](crate::MainScheduler) as its
/// label, this takes the place of [`CoroutinePlugin`](crate::CoroutinePlugin).
///
/// ```
/// use bevy_app::prelude::*;
/// use bevy_ecs::prelude::*;
/// use bevy_time::Real;
/// use coroutine_bevy::{CoroutineCommands, SchedulerLabel, SchedulerPlugin};
/// use coroutine_runtime::Wait;
///
/// struct Menus;
///
/// impl SchedulerLabel for Menus {
///     const TAG: u16 = 1;
/// }
///
/// fn open_menu(mut commands: Commands) {
///     commands.in_scheduler::<Menus>().start_coroutine(Wait::Secs(0.3));
/// }
///
/// App::new()
///     .add_plugins((bevy_time::TimePlugin, SchedulerPlugin::<Menus>::new(PostUpdate).on_clock::<Real>()))
///     .add_systems(Startup, open_menu)
///     .update();
/// ```
#[derive(Debug)]
pub struct SchedulerPlugin<L> {
    schedule: InternedScheduleLabel,
    clock: Clock,
    settings: fn(SchedulerBuilder<World>) -> SchedulerBuilder<World>,
    label: PhantomData<L>,
}

#[derive(Clone, Copy, Debug)]
enum Clock {
    DeltaOf(fn(&World) -> Duration),
    Step(Duration),
}

fn delta_of<T: Default + Send + Sync + 'static>(world: &World) -> Duration {
    let Some(time) = world.get_resource::<Time<T>>() else {
        panic!("`SchedulerPlugin` needs the clock `Time<{}>`: add `TimePlugin`, or insert it", type_name::<T>());
    };
    time.delta()
}

impl<L: SchedulerLabel> SchedulerPlugin<L> {
    /// Runs in `schedule`, on the clock that `Res<Time>` is there: `Fixed` in the fixed schedules, and else `Virtual`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        let clock = Clock::DeltaOf(delta_of::<()>);
        Self { schedule: schedule.intern(), clock, settings: |builder| builder, label: PhantomData }
    }

    /// Advances by the delta of `Time<T>` instead.
    #[must_use]
    pub fn on_clock<T: Default + Send + Sync + 'static>(self) -> Self {
        Self { clock: Clock::DeltaOf(delta_of::<T>), ..self }
    }

    /// Advances by `step` each time instead, as a schedule that is rolled back needs.
    #[must_use]
    pub fn with_step(self, step: Duration) -> Self {
        Self { clock: Clock::Step(step), ..self }
    }

    /// Sets the scheduler up, as in `|builder| builder.require_clone(true)`. Its tag is always that of `L`.
    #[must_use]
    pub fn with_settings(self, settings: fn(SchedulerBuilder<World>) -> SchedulerBuilder<World>) -> Self {
        Self { settings, ..self }
    }
}

impl<L: SchedulerLabel> Plugin for SchedulerPlugin<L> {
    fn build(&self, app: &mut App) {
        Schedulers::add::<L>(app, (self.settings)(Scheduler::builder()));
        let (label, clock) = (Label::of::<L>(), self.clock);
        let run_frame = move |world: &mut World| run_frame(label, clock, world);
        app.add_systems(
            self.schedule,
            run_frame.in_set(SchedulerSystems::<L>::default()).after(bevy_time::TimeSystems),
        );
    }
}

fn run_frame(label: Label, clock: Clock, world: &mut World) -> Result {
    let dt = match clock {
        Clock::DeltaOf(delta) => delta(world),
        Clock::Step(step) => step,
    };
    Schedulers::scope(label, world, |runner, world| {
        if !dt.is_zero() {
            runner.scheduler.set_fixed_step(dt)?;
        }
        waits::prepare_update(&runner.scheduler, world);
        runner.scheduler.tick(dt, world);
        Ok(())
    })
}

/// The system of a [`SchedulerPlugin<L>`], to order your own against. A run condition on it pauses that scheduler.
#[derive(SystemSet)]
pub struct SchedulerSystems<L: SchedulerLabel>(PhantomData<L>);

// A derive would ask each of these of `L` too.

impl<L: SchedulerLabel> Default for SchedulerSystems<L> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<L: SchedulerLabel> Clone for SchedulerSystems<L> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<L: SchedulerLabel> PartialEq for SchedulerSystems<L> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<L: SchedulerLabel> Eq for SchedulerSystems<L> {}

impl<L: SchedulerLabel> Hash for SchedulerSystems<L> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<L: SchedulerLabel> fmt::Debug for SchedulerSystems<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(type_name::<Self>())
    }
}
