//! The plugin's errors, and their way to Bevy's error handler.

use std::error::Error;
use std::fmt;

use bevy_ecs::error::{BevyError, ContextExt, ErrorContext, Severity};
use bevy_ecs::prelude::*;
use coroutine_runtime::{self as co, Failure};

/// Why a command, a restore or a load was refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CoroutineError {
    /// The scheduler refused.
    Scheduler(co::Error),
    /// The save could not be written or read.
    #[cfg(feature = "serde")]
    Save(co::save::Error),
    /// A snapshot or a save has scripts of the entity that had this id, and that maps to none in this world.
    Unmapped(Entity),
    /// A save has scripts that end with the state of this name, and this world has no entity for it.
    #[cfg(feature = "serde")]
    UnmappedState(String),
    /// A value of the type with this name was sent to a script that has ended, or an entity that has none.
    Undelivered(&'static str),
}

impl fmt::Display for CoroutineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scheduler(error) => error.fmt(f),
            #[cfg(feature = "serde")]
            Self::Save(error) => error.fmt(f),
            Self::Unmapped(entity) => write!(
                f,
                "there are scripts of the entity {entity}, which maps to none in this world: spawn it first, and put \
                 it in the entity map of `load_coroutines` or `restore_coroutines_mapped`"
            ),
            #[cfg(feature = "serde")]
            Self::UnmappedState(name) => {
                write!(f, "there are scripts that end with a state: call `world.state_entity({name})` before the load")
            }
            Self::Undelivered(name) => write!(f, "a `{name}` was sent where no script is running, and is dropped"),
        }
    }
}

impl Error for CoroutineError {}

impl From<co::Error> for CoroutineError {
    fn from(error: co::Error) -> Self {
        Self::Scheduler(error)
    }
}

#[cfg(feature = "serde")]
impl From<co::save::Error> for CoroutineError {
    fn from(error: co::save::Error) -> Self {
        Self::Save(error)
    }
}

/// An error for the world's handler, and the name of the script or the call that it comes from.
pub(crate) struct Report {
    error: BevyError,
    origin: Origin,
}

enum Origin {
    Script(&'static str),
    Command(&'static str),
}

impl Report {
    pub(crate) fn of_command(name: &'static str, severity: Severity, error: impl Into<CoroutineError>) -> Self {
        Self { error: BevyError::new(severity, error.into()), origin: Origin::Command(name) }
    }

    /// `place` is added as context, which leaves the error's type and severity as they are.
    pub(crate) fn of_script(name: &'static str, place: String, error: BevyError) -> Self {
        Self { error: Err::<(), _>(error).context(place).unwrap_err(), origin: Origin::Script(name) }
    }

    pub(crate) fn of_failure(failure: Failure) -> Self {
        let (name, id) = (failure.name(), failure.id());
        let frames = failure.trace().iter().filter(|_| failure.trace().iter().any(|frame| frame.site.is_some()));
        let place =
            frames.fold(format!("coroutine `{name}` ({id}) failed"), |text, frame| format!("{text}, in {frame}"));
        let boxed = |failure: Failure| failure.into_error::<Box<dyn Error + Send + Sync>>().map(BevyError::from);
        match failure.into_error().or_else(boxed) {
            Ok(error) => Self::of_script(name, place, error),
            Err(failure) => Self { error: failure.to_string().into(), origin: Origin::Script(name) },
        }
    }

    pub(crate) fn hand_to(self, world: &World) {
        let context = match self.origin {
            Origin::Script(name) => ErrorContext::System { name: name.into(), last_run: world.last_change_tick() },
            Origin::Command(name) => ErrorContext::Command { name: name.into() },
        };
        world.fallback_error_handler()(self.error, context);
    }
}
