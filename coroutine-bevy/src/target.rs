//! What a command is given to: `Commands`, the `World` or an entity of either, and one of the schedulers.

use bevy_ecs::prelude::*;

use crate::MainScheduler;
use crate::scheduler::Label;

/// `Commands`, a `World` or an entity of either, whose calls go to another scheduler than the main one.
///
/// Made by [`CoroutineCommands::in_scheduler`](crate::CoroutineCommands::in_scheduler), or by the same call on an
/// entity.
#[derive(Debug)]
pub struct InScheduler<'a, T: ?Sized> {
    pub(crate) target: &'a mut T,
    pub(crate) label: Label,
}

/// Seals the public traits.
pub trait Target {
    /// Runs `command` at once if it has the world, and queues it if not.
    fn submit(&mut self, command: impl FnOnce(&mut World) + Send + 'static);

    fn scheduler_label(&self) -> Label {
        Label::of::<MainScheduler>()
    }
}

pub trait EntityTarget: Target {
    fn target_entity(&self) -> Entity;
}

pub trait WorldTarget: Target {
    fn target_world(&mut self) -> &mut World;
}

impl Target for Commands<'_, '_> {
    fn submit(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.queue(command);
    }
}

impl Target for World {
    fn submit(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        command(self);
    }
}

impl Target for EntityCommands<'_> {
    fn submit(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.commands().queue(command);
    }
}

impl Target for EntityWorldMut<'_> {
    fn submit(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.world_scope(command);
    }
}

impl<T: Target + ?Sized> Target for InScheduler<'_, T> {
    fn submit(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.target.submit(command);
    }

    fn scheduler_label(&self) -> Label {
        self.label
    }
}

impl EntityTarget for EntityCommands<'_> {
    fn target_entity(&self) -> Entity {
        self.id()
    }
}

impl EntityTarget for EntityWorldMut<'_> {
    fn target_entity(&self) -> Entity {
        self.id()
    }
}

impl<T: EntityTarget + ?Sized> EntityTarget for InScheduler<'_, T> {
    fn target_entity(&self) -> Entity {
        self.target.target_entity()
    }
}

impl WorldTarget for World {
    fn target_world(&mut self) -> &mut World {
        self
    }
}

impl WorldTarget for InScheduler<'_, World> {
    fn target_world(&mut self) -> &mut World {
        self.target
    }
}
