//! The scheduler's place in the world, and the way from its failures to Bevy's error handler.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Deref;
use std::rc::Rc;

use bevy_ecs::error::{BevyError, ErrorContext, Severity};
use bevy_ecs::world::World;
use coroutine_runtime::{Failure, Scheduler};

/// The app's [`Scheduler`], as non-send data: take `NonSend<Coroutines>` in a system to emit an event, pause a script
/// or inspect them all.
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
#[derive(Clone, Debug)]
pub struct Coroutines {
    scheduler: Rc<Scheduler<World>>,
    /// They wait here because the scheduler's handler has no world, and so cannot find Bevy's.
    failures: Rc<RefCell<VecDeque<Failure>>>,
}

impl Coroutines {
    pub(crate) fn new() -> Self {
        let (scheduler, failures) = (Scheduler::new(), Rc::<RefCell<VecDeque<_>>>::default());
        let queue = Rc::clone(&failures);
        scheduler.on_failure(move |failure| queue.borrow_mut().push_back(failure));
        Self { scheduler: Rc::new(scheduler), failures }
    }

    /// Lends `work` the scheduler beside the world that holds it, and then reports what failed.
    pub(crate) fn scope(world: &mut World, work: impl FnOnce(&Scheduler<World>, &mut World)) {
        let this = world.get_non_send::<Self>().expect("to run coroutines, add `CoroutinePlugin` to the app").clone();
        work(&this, world);
        // Bevy's handler may panic, which inside a script would fail that script too.
        if this.current().is_none() {
            this.report_failures(world);
        }
    }

    fn report_failures(&self, world: &World) {
        while let Some(failure) = self.next_failure() {
            let severity = failure.downcast_ref::<BevyError>().map_or(Severity::Panic, BevyError::severity);
            let context = ErrorContext::System { name: failure.name().into(), last_run: world.last_change_tick() };
            world.fallback_error_handler()(BevyError::new(severity, failure.to_string()), context);
        }
    }

    fn next_failure(&self) -> Option<Failure> {
        self.failures.borrow_mut().pop_front()
    }
}

impl Deref for Coroutines {
    type Target = Scheduler<World>;

    fn deref(&self) -> &Scheduler<World> {
        &self.scheduler
    }
}
