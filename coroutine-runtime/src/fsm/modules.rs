//! One update for everything that runs each frame.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, type_name};
use core::fmt;

use super::elapsed::Elapsed;
use super::error::Errors;
use super::{Error, Fsm, FsmManager, Procedures};
use crate::scheduler::Scheduler;
use crate::time::Seconds;

/// Something that a [`ModuleLoop`] updates each frame. Report a failure of your own as [`Error::Custom`].
pub trait Module<W>: Any {
    /// Runs one frame, which took `elapsed` scaled and `real_elapsed` real seconds.
    fn update(&mut self, elapsed: f32, real_elapsed: f32, world: &mut W) -> Result<(), Error>;

    /// Runs once, when the loop shuts down.
    #[expect(unused_variables, reason = "editors copy this name into an impl")]
    fn shutdown(&mut self, world: &mut W) -> Result<(), Error> {
        Ok(())
    }
}

/// Updates modules by descending priority, ties in the order added, and shuts them down in reverse.
///
/// A [`Scheduler`], an [`FsmManager`], [`Procedures`] and a lone [`Fsm`] are all modules. Dropping the loop drops them
/// without shutting them down, for want of a world.
///
/// ```
/// use coroutine_runtime::fsm::{Error, FsmManager, Module, ModuleLoop};
///
/// struct Game { frames: u32 }
/// struct FrameCounter;
///
/// impl Module<Game> for FrameCounter {
///     fn update(&mut self, _: f32, _: f32, game: &mut Game) -> Result<(), Error> {
///         game.frames += 1;
///         Ok(())
///     }
/// }
///
/// let mut game = Game { frames: 0 };
/// let mut modules = ModuleLoop::new();
/// modules.add(FsmManager::new()).add_with_priority(FrameCounter, 10);
/// modules.update(0.016, 0.016, &mut game)?;
/// modules.shutdown(&mut game)?;
/// assert_eq!(game.frames, 1);
/// # Ok::<(), Error>(())
/// ```
pub struct ModuleLoop<W> {
    /// In the order of update.
    entries: Vec<ModuleEntry<W>>,
}

struct ModuleEntry<W> {
    priority: i32,
    type_name: &'static str,
    module: Box<dyn Module<W>>,
}

impl<W: 'static> ModuleLoop<W> {
    /// A loop with no modules.
    pub fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// Adds a module with the priority 0.
    pub fn add(&mut self, module: impl Module<W>) -> &mut Self {
        self.add_with_priority(module, 0)
    }

    /// Adds a module, to update after all those of the same or a higher priority.
    pub fn add_with_priority<M: Module<W>>(&mut self, module: M, priority: i32) -> &mut Self {
        let place = self.entries.partition_point(|entry| entry.priority >= priority);
        self.entries.insert(place, ModuleEntry { priority, type_name: type_name::<M>(), module: Box::new(module) });
        self
    }

    /// The module of type `M`. Of several, the first to update.
    pub fn get<M: Module<W>>(&self) -> Option<&M> {
        self.entries.iter().find_map(|entry| (&*entry.module as &dyn Any).downcast_ref())
    }

    /// The module of type `M`, to change. Of several, the first to update.
    pub fn get_mut<M: Module<W>>(&mut self) -> Option<&mut M> {
        self.entries.iter_mut().find_map(|entry| (&mut *entry.module as &mut dyn Any).downcast_mut())
    }

    /// Updates every module. An error in one does not hold up the rest: all are returned at the end.
    ///
    /// # Panics
    ///
    /// If either time is NaN or infinite, before any module runs. A negative one counts as zero.
    #[track_caller]
    pub fn update(&mut self, elapsed: impl Seconds, real_elapsed: impl Seconds, world: &mut W) -> Result<(), Error> {
        let delta = Elapsed::new(elapsed, real_elapsed);
        let mut errors = Errors::default();
        for entry in &mut self.entries {
            errors.push_if_err(entry.module.update(delta.scaled, delta.real, world));
        }
        errors.report()
    }

    /// Shuts down and drops each module, the last to update first, and leaves the loop empty.
    pub fn shutdown(&mut self, world: &mut W) -> Result<(), Error> {
        let mut errors = Errors::default();
        while let Some(mut entry) = self.entries.pop() {
            errors.push_if_err(entry.module.shutdown(world));
        }
        errors.report()
    }
}

impl<W: 'static> Default for ModuleLoop<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> fmt::Debug for ModuleLoop<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.entries.iter().map(|entry| (entry.type_name, entry.priority))).finish()
    }
}

/// An update is a whole [`tick_apart`](Scheduler::tick_apart), and a shutdown runs the `finally` cleanups.
impl<W> Module<W> for Scheduler<W> {
    fn update(&mut self, elapsed: f32, real_elapsed: f32, world: &mut W) -> Result<(), Error> {
        self.tick_apart(elapsed, real_elapsed, world);
        Ok(())
    }

    fn shutdown(&mut self, world: &mut W) -> Result<(), Error> {
        Scheduler::shutdown(self, world);
        Ok(())
    }
}

impl<W: 'static, O: 'static> Module<W> for Fsm<W, O> {
    fn update(&mut self, elapsed: f32, real_elapsed: f32, world: &mut W) -> Result<(), Error> {
        Fsm::update(self, elapsed, real_elapsed, world)
    }

    fn shutdown(&mut self, world: &mut W) -> Result<(), Error> {
        self.destroy(world)
    }
}

impl<W: 'static> Module<W> for FsmManager<W> {
    fn update(&mut self, elapsed: f32, real_elapsed: f32, world: &mut W) -> Result<(), Error> {
        FsmManager::update(self, elapsed, real_elapsed, world)
    }

    fn shutdown(&mut self, world: &mut W) -> Result<(), Error> {
        self.destroy_all(world)
    }
}

/// Until they are [initialised](Procedures::init), an update does nothing, so they can join the loop early.
impl<W: 'static> Module<W> for Procedures<W> {
    fn update(&mut self, elapsed: f32, real_elapsed: f32, world: &mut W) -> Result<(), Error> {
        self.machine_mut().map_or(Ok(()), |machine| machine.update(elapsed, real_elapsed, world))
    }

    fn shutdown(&mut self, world: &mut W) -> Result<(), Error> {
        Procedures::shutdown(self, world)
    }
}
