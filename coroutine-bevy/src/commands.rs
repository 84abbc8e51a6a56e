//! Starting and controlling scripts from any system.

use std::any::type_name;

use bevy_ecs::error::Severity;
use bevy_ecs::prelude::*;
use coroutine_runtime::{CoroutineId, Recipient, Script};

use crate::error::Report;
use crate::runner::Runner;
use crate::scheduler::Label;
use crate::schedulers::Schedulers;
use crate::target::{EntityTarget, Target};
use crate::{CoroutineError, CoroutineHandle, InScheduler, SchedulerLabel};

/// Starts and controls scripts from [`Commands`] or the [`World`].
///
/// On `Commands`, each call takes effect when the command is applied. On the `World`, it does at once.
///
/// ```
/// # use bevy_app::App;
/// # use coroutine_bevy::{CoroutineCommands, CoroutinePlugin, Coroutines};
/// # use coroutine_runtime::Wait;
/// let mut app = App::new();
/// let world = app.add_plugins(CoroutinePlugin).world_mut();
/// let handle = world.start_coroutine(Wait::Secs(1.0));
/// assert_eq!(world.non_send::<Coroutines>().len(), 1);
/// world.stop_coroutine(&handle);
/// assert!(world.non_send::<Coroutines>().is_empty());
/// ```
pub trait CoroutineCommands: Target {
    /// Starts a script that belongs to no entity, and runs it to its first yield.
    fn start_coroutine(&mut self, call: impl Script<World> + Send) -> CoroutineHandle {
        submit_start(self, |runner, world| Some(runner.scheduler.execute_once(call, world)))
    }

    /// Starts a script that stops when the app next exits `state`, as an entity with `DespawnOnExit` goes.
    ///
    /// It begins at once, whatever the state is now. It belongs to [the state's entity](crate::StateEntity).
    #[cfg(feature = "state")]
    fn start_coroutine_until_exit<S: bevy_state::state::States>(
        &mut self,
        state: S,
        call: impl Script<World> + Send,
    ) -> CoroutineHandle {
        submit_start(self, |runner, world| runner.start_on(crate::StateEntity::state_entity(world, state), call, world))
    }

    /// Stops a script, in whichever scheduler, and runs its `finally` cleanups. Does nothing if it has ended.
    fn stop_coroutine(&mut self, handle: &CoroutineHandle) {
        let handle = handle.clone();
        submit(self, handle.label, move |runner, world| handle.stop(runner, world));
    }

    /// Puts `value` in the mailbox of a script, for [`receive`](coroutine_runtime::receive).
    ///
    /// The error handler gets a warning if the script is not running, and an error if its mailbox is full.
    fn send_to_coroutine<T: Clone + Send + Sync + 'static>(&mut self, handle: &CoroutineHandle, value: T) {
        let handle = handle.clone();
        submit(self, handle.label, move |runner, _| send(runner, Vec::from_iter(handle.resolve(runner)), value));
    }

    /// Has the next calls go to the scheduler `L`.
    fn in_scheduler<L: SchedulerLabel>(&mut self) -> InScheduler<'_, Self> {
        InScheduler { target: self, label: Label::of::<L>() }
    }
}

/// Starts and controls the scripts of one entity, from [`EntityCommands`] or an [`EntityWorldMut`].
///
/// Each call concerns one scheduler: the main one, unless [`in_scheduler`](Self::in_scheduler) comes before it. If the
/// entity is gone, it does nothing.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use coroutine_bevy::EntityCoroutineCommands;
/// #[derive(Clone)]
/// struct Chilled;
///
/// fn chill(In(orc): In<Entity>, mut commands: Commands) {
///     commands.entity(orc).set_coroutine_time_scale(0.5).send_to_coroutines(Chilled);
/// }
/// ```
pub trait EntityCoroutineCommands: EntityTarget {
    /// Starts a script that stops when this entity is despawned, and pauses while it is disabled.
    ///
    /// It runs to its first yield. If the entity is disabled, it begins once that is enabled.
    fn start_coroutine(&mut self, call: impl Script<World> + Send) -> CoroutineHandle {
        let entity = self.target_entity();
        submit_start(self, move |runner, world| runner.start_on(entity, call, world))
    }

    /// Stops every script of this entity, and runs their `finally` cleanups.
    fn stop_coroutines(&mut self) -> &mut Self {
        submit_on_entity(self, |runner, entity, world| {
            runner.groups_of(entity).into_iter().for_each(|group| _ = runner.scheduler.stop_group(group));
            runner.scheduler.run_cleanups(world);
        })
    }

    /// Puts a clone of `value` in the mailbox of each script that this entity has now.
    ///
    /// The error handler gets a warning if the entity is gone or has no script, and an error if a mailbox is full.
    /// The other scripts still get the value then.
    fn send_to_coroutines<T: Clone + Send + Sync + 'static>(&mut self, value: T) -> &mut Self {
        submit_on_entity(self, |runner, entity, _| {
            let mut groups = runner.groups_of(entity);
            groups.retain(|&group| runner.scheduler.group_len(group) > 0);
            send(runner, groups, value);
        })
    }

    /// Freezes this entity's scripts until as many calls to [`release_coroutines`](Self::release_coroutines) have
    /// followed. One that starts meanwhile freezes at its first yield.
    fn hold_coroutines(&mut self) -> &mut Self {
        submit_on_entity(self, |runner, entity, world| {
            runner.tie(entity, world).into_iter().for_each(|group| _ = runner.scheduler.hold_group(group));
        })
    }

    /// Undoes one [`hold_coroutines`](Self::hold_coroutines), if there is one.
    fn release_coroutines(&mut self) -> &mut Self {
        submit_on_entity(self, |runner, entity, _| {
            runner.groups_of(entity).into_iter().for_each(|group| _ = runner.scheduler.release_group(group));
        })
    }

    /// [Scales the time](coroutine_runtime::Scheduler::set_group_time_scale) of this entity's scripts, later ones too,
    /// from the next frame on.
    ///
    /// The error handler gets an error if `scale` is negative, NaN or infinite.
    fn set_coroutine_time_scale(&mut self, scale: f32) -> &mut Self {
        submit_on_entity(self, move |runner, entity, world| {
            let mut groups = runner.tie(entity, world).into_iter();
            if let Err(error) = groups.try_for_each(|group| runner.scheduler.set_group_time_scale(group, scale)) {
                runner.activity.report(Report::of_command("set_coroutine_time_scale", Severity::Panic, error));
            }
        })
    }

    /// Has the next calls go to the scheduler `L`.
    fn in_scheduler<L: SchedulerLabel>(&mut self) -> InScheduler<'_, Self> {
        InScheduler { target: self, label: Label::of::<L>() }
    }
}

impl CoroutineCommands for Commands<'_, '_> {}
impl CoroutineCommands for World {}
impl<T: CoroutineCommands + ?Sized> CoroutineCommands for InScheduler<'_, T> {}

impl EntityCoroutineCommands for EntityCommands<'_> {}
impl EntityCoroutineCommands for EntityWorldMut<'_> {}
impl<T: EntityCoroutineCommands + ?Sized> EntityCoroutineCommands for InScheduler<'_, T> {}

fn submit(target: &mut (impl Target + ?Sized), label: Label, work: impl FnOnce(&Runner, &mut World) + Send + 'static) {
    target.submit(move |world| Schedulers::scope(label, world, work));
}

fn submit_on_entity<T: EntityTarget + ?Sized>(
    target: &mut T,
    work: impl FnOnce(&Runner, Entity, &mut World) + Send + 'static,
) -> &mut T {
    let (label, entity) = (target.scheduler_label(), target.target_entity());
    submit(target, label, move |runner, world| work(runner, entity, world));
    target
}

fn submit_start(
    target: &mut (impl Target + ?Sized),
    start: impl FnOnce(&Runner, &mut World) -> Option<CoroutineId> + Send + 'static,
) -> CoroutineHandle {
    let handle = CoroutineHandle::unstarted(target.scheduler_label());
    let started = handle.clone();
    submit(target, handle.label, move |runner, world| started.start(runner, world, start));
    handle
}

fn send<T: Clone + Send + Sync + 'static>(runner: &Runner, recipients: Vec<impl Into<Recipient>>, value: T) {
    const NAME: &str = "send_to_coroutine";
    if recipients.is_empty() {
        runner.activity.report(Report::of_command(
            NAME,
            Severity::Warning,
            CoroutineError::Undelivered(type_name::<T>()),
        ));
    }
    for error in recipients.into_iter().filter_map(|recipient| runner.scheduler.send(recipient, value.clone()).err()) {
        let is_full = matches!(error, coroutine_runtime::Error::MailboxFull { .. });
        runner.activity.report(Report::of_command(
            NAME,
            if is_full { Severity::Panic } else { Severity::Warning },
            error,
        ));
    }
}
