//! What a script can ask of the world about itself.

use bevy_ecs::prelude::*;
use coroutine_runtime::Script;

use crate::CoroutineHandle;
use crate::schedulers::Schedulers;
use crate::target::Target;

/// Calls on the [`World`] that concern the script which is running.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use coroutine_bevy::ScriptWorld;
/// use coroutine_runtime::{self as co, Wait};
///
/// #[co::coroutine]
/// fn expire(#[world] world: &mut World, secs: f32) -> Result {
///     yield_!(Wait::Secs(secs));
///     world.despawn(world.coroutine_entity().ok_or("`expire` has to be started on an entity")?);
///     Ok(())
/// }
///
/// #[co::coroutine]
/// fn arrow(#[world] world: &mut World) {
///     world.start_sibling_coroutine(expire(5.0));
/// }
/// ```
pub trait ScriptWorld: Target {
    /// The entity that the running script belongs to. `None` if it has none, or if no script is running.
    ///
    /// It is the same in the script's inline children and `finally` cleanups, even once the entity is gone.
    fn coroutine_entity(&self) -> Option<Entity>;

    /// Starts a script beside the running one: in its scheduler, and on its entity if it has one.
    ///
    /// The new one runs to its first yield, and does not end with the one that started it.
    ///
    /// # Panics
    ///
    /// If no script is running.
    fn start_sibling_coroutine(&mut self, call: impl Script<World>) -> CoroutineHandle;
}

impl ScriptWorld for World {
    fn coroutine_entity(&self) -> Option<Entity> {
        Schedulers::running(self)?.1.entity
    }

    #[track_caller]
    fn start_sibling_coroutine(&mut self, call: impl Script<World>) -> CoroutineHandle {
        let running = Schedulers::running(self)
            .and_then(|(schedulers, script)| Some((schedulers.with_tag(script.tag)?, script.entity)));
        let (runner, entity) = running.expect("only a script has siblings: outside one, call `start_coroutine`");
        let handle = CoroutineHandle::unstarted(runner.label);
        handle.start(&runner, self, |runner, world| match entity {
            Some(entity) => runner.start_on(entity, call, world),
            None => Some(runner.scheduler.execute_once(call, world)),
        });
        handle
    }
}
