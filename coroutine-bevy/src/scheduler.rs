//! A scheduler as the game names it and reaches it.

use std::any::{TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;

use bevy_ecs::world::World;
use coroutine_runtime::Scheduler;

use crate::runner::Runner;

/// A type of yours that names one of an app's schedulers. See [`SchedulerPlugin`](crate::SchedulerPlugin).
pub trait SchedulerLabel: Send + Sync + 'static {
    /// The [tag](coroutine_runtime::SchedulerBuilder::tag) of its ids, snapshots and saves, by which the other
    /// schedulers refuse those. Each label needs its own, and 0 is taken. Saves hold it, so never change it.
    const TAG: u16;
}

/// The scheduler that [`CoroutinePlugin`](crate::CoroutinePlugin) adds, and that commands use unless told otherwise.
#[derive(Debug)]
pub enum MainScheduler {}

impl SchedulerLabel for MainScheduler {
    const TAG: u16 = 0;
}

/// A [`SchedulerLabel`] as a value.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub(crate) type_id: TypeId,
    pub(crate) name: &'static str,
    pub(crate) tag: u16,
}

impl Label {
    pub(crate) fn of<L: SchedulerLabel>() -> Self {
        Self { type_id: TypeId::of::<L>(), name: type_name::<L>(), tag: L::TAG }
    }
}

/// The app's [`Scheduler`] with the label `L`, as non-send data: take `NonSend<Coroutines>` in a system to emit an
/// event, pause a script or inspect them all.
///
/// A clone is the same scheduler. An exclusive system clones it for the calls that need the world too.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use coroutine_bevy::Coroutines;
/// fn end_level(world: &mut World) {
///     world.non_send::<Coroutines>().clone().shutdown(world);
/// }
/// ```
pub struct Coroutines<L = MainScheduler> {
    pub(crate) runner: Rc<Runner>,
    label: PhantomData<L>,
}

impl<L> Coroutines<L> {
    pub(crate) fn new(runner: Rc<Runner>) -> Self {
        Self { runner, label: PhantomData }
    }
}

impl<L> Clone for Coroutines<L> {
    fn clone(&self) -> Self {
        Self::new(Rc::clone(&self.runner))
    }
}

impl<L> fmt::Debug for Coroutines<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coroutines").field("label", &self.runner.label.name).field("scheduler", &**self).finish()
    }
}

impl<L> Deref for Coroutines<L> {
    type Target = Scheduler<World>;

    fn deref(&self) -> &Scheduler<World> {
        &self.runner.scheduler
    }
}
