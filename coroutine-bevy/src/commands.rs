//! Starting and stopping scripts from any system.

use std::sync::{Arc, OnceLock};

use bevy_ecs::prelude::*;
use coroutine_runtime::{CoroutineId, Scheduler, Script};

use crate::{Coroutines, owner};

/// Names a script that was started through `Commands`, even before the command is applied.
///
/// Keep it in a component or a resource to [stop](CoroutineCommands::stop_coroutine) the script later. Dropping it
/// leaves the script running.
#[derive(Clone, Debug)]
pub struct CoroutineHandle(
    /// Set by the start, or to `None` by a stop that comes first.
    Arc<OnceLock<Option<CoroutineId>>>,
);

impl CoroutineHandle {
    /// The script's id in [`Coroutines`], once the command has been applied. One that never started has none.
    pub fn id(&self) -> Option<CoroutineId> {
        self.0.get().copied().flatten()
    }
}

/// Starts and stops scripts from [`Commands`].
pub trait CoroutineCommands: Sealed {
    /// Starts a script that belongs to no entity. It runs to its first yield when the command is applied.
    fn start_coroutine(&mut self, call: impl Script<World> + Send) -> CoroutineHandle;

    /// Stops a script and runs its `finally` cleanups. Does nothing if it has ended.
    fn stop_coroutine(&mut self, handle: &CoroutineHandle);
}

/// Starts and stops the scripts of one entity, from [`EntityCommands`].
pub trait EntityCoroutineCommands: Sealed {
    /// Starts a script that stops when this entity is despawned, and pauses while it is disabled.
    ///
    /// It runs to its first yield when the command is applied. If the entity is disabled by then, it begins once
    /// that is enabled. If the entity is gone, it never begins.
    fn start_coroutine(&mut self, call: impl Script<World> + Send) -> CoroutineHandle;

    /// Stops every script of this entity, and runs their `finally` cleanups.
    fn stop_coroutines(&mut self) -> &mut Self;
}

pub trait Sealed {}

impl Sealed for Commands<'_, '_> {}
impl Sealed for EntityCommands<'_> {}

impl CoroutineCommands for Commands<'_, '_> {
    fn start_coroutine(&mut self, call: impl Script<World> + Send) -> CoroutineHandle {
        queue_start(self, |scheduler, world| Some(scheduler.execute_once(call, world)))
    }

    fn stop_coroutine(&mut self, handle: &CoroutineHandle) {
        let slot = Arc::clone(&handle.0);
        queue(self, move |scheduler, world| {
            if let Some(id) = *slot.get_or_init(|| None) {
                stop(id, scheduler, world);
            }
        });
    }
}

impl EntityCoroutineCommands for EntityCommands<'_> {
    fn start_coroutine(&mut self, call: impl Script<World> + Send) -> CoroutineHandle {
        let entity = self.id();
        queue_start(&mut self.commands(), move |scheduler, world| owner::start(entity, call, scheduler, world))
    }

    fn stop_coroutines(&mut self) -> &mut Self {
        let entity = self.id();
        queue(&mut self.commands(), move |scheduler, world| {
            if let Some(group) = owner::group_of(entity, world) {
                scheduler.stop_group(group);
                scheduler.run_cleanups(world);
            }
        });
        self
    }
}

fn queue(commands: &mut Commands, work: impl FnOnce(&Scheduler<World>, &mut World) + Send + 'static) {
    commands.queue(|world: &mut World| Coroutines::scope(world, work));
}

fn queue_start(
    commands: &mut Commands,
    start: impl FnOnce(&Scheduler<World>, &mut World) -> Option<CoroutineId> + Send + 'static,
) -> CoroutineHandle {
    let handle = CoroutineHandle(Arc::default());
    let slot = Arc::clone(&handle.0);
    queue(commands, move |scheduler, world| {
        // A stop may come first from another system's queue, or from the script itself before its first yield.
        if slot.get().is_none()
            && let Some(id) = start(scheduler, world)
            && slot.set(Some(id)).is_err()
        {
            stop(id, scheduler, world);
        }
    });
    handle
}

fn stop(id: CoroutineId, scheduler: &Scheduler<World>, world: &mut World) {
    scheduler.stop(id);
    scheduler.run_cleanups(world);
}
