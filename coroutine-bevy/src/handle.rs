//! A name for a script that a command may not have started yet.

use std::sync::{Arc, OnceLock};

use bevy_ecs::prelude::*;
use coroutine_runtime::{Claim, CoroutineId};

use crate::Coroutines;
use crate::runner::Runner;
use crate::scheduler::Label;

/// Names a script that was started through [`CoroutineCommands`](crate::CoroutineCommands), even before the command is
/// applied.
///
/// Keep it in a component or a resource to stop the script later, or to send to it. Dropping it leaves the script
/// running. It holds a [`Claim`], so it never reaches a stranger that a restore or a load has given the same id.
#[derive(Clone, Debug)]
pub struct CoroutineHandle {
    pub(crate) label: Label,
    /// Set by the start, or to `None` by a stop that comes first.
    script: Arc<OnceLock<Option<Started>>>,
}

type Started = (CoroutineId, Claim<CoroutineId>);

impl CoroutineHandle {
    /// A handle for the script that has `id` now. A handle cannot be saved: save its id, and call this after the load.
    pub fn of<L>(coroutines: &Coroutines<L>, id: CoroutineId) -> Self {
        Self { label: coroutines.runner.label, script: Arc::new(Some((id, coroutines.claim(id))).into()) }
    }

    /// The script's id in [`Coroutines`], once the command has been applied. One that never started has none.
    pub fn id(&self) -> Option<CoroutineId> {
        self.script.get().copied().flatten().map(|(id, _)| id)
    }

    pub(crate) fn unstarted(label: Label) -> Self {
        Self { label, script: Arc::default() }
    }

    /// Has `start` start the script, unless it has been stopped already.
    pub(crate) fn start(
        &self,
        runner: &Runner,
        world: &mut World,
        start: impl FnOnce(&Runner, &mut World) -> Option<CoroutineId>,
    ) {
        // A stop may come first from another system's queue, or from the script itself before its first yield.
        if self.script.get().is_none()
            && let Some(id) = start(runner, world)
            && self.script.set(Some((id, runner.scheduler.claim(id)))).is_err()
        {
            runner.scheduler.stop(id);
            runner.scheduler.run_cleanups(world);
        }
    }

    pub(crate) fn stop(&self, runner: &Runner, world: &mut World) {
        self.script.get_or_init(|| None);
        if let Some(id) = self.resolve(runner) {
            runner.scheduler.stop(id);
            runner.scheduler.run_cleanups(world);
        }
    }

    /// The id, if that still names this script.
    pub(crate) fn resolve(&self, runner: &Runner) -> Option<CoroutineId> {
        runner.scheduler.resolve(self.script.get().copied()??.1)
    }
}
