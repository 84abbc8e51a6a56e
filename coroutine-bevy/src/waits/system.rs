//! Waiting for a system's answer.

use std::fmt;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemError;
use coroutine_runtime::{CustomWait, Time};

use crate::error::Report;
use crate::schedulers::Schedulers;

/// Waits until a run condition, or any system that returns a `bool`, is true. See [`SystemWait`].
///
/// ```
/// use bevy_ecs::prelude::*;
/// use coroutine_bevy::wait_until_system;
/// use coroutine_runtime as co;
///
/// #[derive(Component)]
/// struct Enemy;
///
/// #[co::coroutine]
/// fn wave(#[world] _: &mut World, spared: usize) {
///     yield_!(wait_until_system(any_with_component::<Enemy>));
///     yield_!(wait_until_system(move |enemies: Query<&Enemy>| enemies.count() <= spared));
/// }
/// ```
pub fn wait_until_system<M, S: IntoSystem<(), bool, M>>(condition: S) -> SystemWait<S::System, ()> {
    SystemWait::new(IntoSystem::into_system(condition), |holds| holds.then_some(()))
}

/// Waits until a system returns `Some`, and evaluates to what that holds. See [`SystemWait`].
pub fn poll_system<T, M, S: IntoSystem<(), Option<T>, M>>(system: S) -> SystemWait<S::System, T> {
    SystemWait::new(IntoSystem::into_system(system), |answer| answer)
}

/// The wait made by [`wait_until_system`] and [`poll_system`].
///
/// It runs its system at once, and then in each update pass. Each wait has a system of its own, for which only what
/// happens after the wait begins has changed. A `MessageReader` in it begins with the messages that Bevy still holds.
/// If Bevy would skip the system, as for a `Single` with no match, the wait goes on.
/// If it fails, the error handler is told and the wait goes on, as for a run condition.
///
/// It cannot be saved. It can be cloned if the system can, though the clone's `Local`s and `MessageReader`s start anew.
#[must_use = "a wait does nothing until it is yielded with `yield_!`"]
pub struct SystemWait<S: System, T> {
    system: S,
    /// `None` until it has begun.
    last_run: Option<Tick>,
    is_initialized: bool,
    result_of: fn(S::Out) -> Option<T>,
}

impl<S: System, T> SystemWait<S, T> {
    fn new(system: S, result_of: fn(S::Out) -> Option<T>) -> Self {
        Self { system, last_run: None, is_initialized: false, result_of }
    }
}

impl<S: System<In = ()>, T> CustomWait for SystemWait<S, T> {
    type World = World;
    type Output = T;

    fn poll(&mut self, world: &mut World, _: Time) -> Option<T> {
        if !std::mem::replace(&mut self.is_initialized, true) {
            self.system.initialize(world);
        }
        self.system.set_last_run(*self.last_run.get_or_insert_with(|| world.increment_change_tick()));
        match self.system.run((), world) {
            Ok(answer) => {
                self.last_run = Some(self.system.get_last_run());
                (self.result_of)(answer)
            }
            Err(RunSystemError::Skipped(_)) => None,
            Err(RunSystemError::Failed(error)) => {
                let report = Report::of_script(
                    "wait_until_system",
                    format!("the wait on the system `{}` failed", self.system.name()),
                    error,
                );
                match Schedulers::running(world) {
                    Some((schedulers, _)) => schedulers.activity.report(report),
                    None => report.hand_to(world),
                }
                None
            }
        }
    }
}

impl<S: System + Clone, T> Clone for SystemWait<S, T> {
    fn clone(&self) -> Self {
        // Bevy's clone of a system has no state.
        Self { system: self.system.clone(), is_initialized: false, ..*self }
    }
}

impl<S: System, T> fmt::Debug for SystemWait<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SystemWait").field(&self.system.name()).finish()
    }
}
