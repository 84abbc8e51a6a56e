//! Why a save could not be written or read.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::{self, Display};

use super::wire::VERSION;

/// Why a save could not be written or read. Its message names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    function: Option<String>,
    detail: String,
}

/// The cause of an [`Error`], for a game to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data is cut short, damaged or inconsistent, or is not a save.
    Corrupt,
    /// A later release of this library wrote the save, in a format that this one does not know.
    NewerFormat,
    /// A script or a blueprint is not in the registry.
    Unregistered,
    /// A function has changed so that its coroutine cannot go on from where it was saved, or a machine has.
    Outdated,
    /// Coroutines or values nest deeper than a save allows.
    TooDeep,
    /// Something cannot be written: a coroutine that has ended, or a value whose `Serialize` failed.
    Unsaveable,
    /// The scheduler is running a coroutine, or owes a stopped one its cleanup.
    Busy,
    /// The scheduler behind a handle has been dropped, or its thread is ending.
    Dropped,
    /// The save is from a scheduler with another [tag](crate::SchedulerBuilder::tag).
    WrongTag,
    /// A script lacks the `clone` option, which the scheduler [requires](crate::SchedulerBuilder::require_clone).
    NotClone,
    /// The state machines that were passed to the load are not those that the save holds.
    WrongMachines,
    /// The save is from elsewhere, its coroutines have [owners](crate::Scheduler::new_owned_group), and it has not been
    /// [mapped](super::Save::map_references).
    Unmapped,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, detail: impl Display) -> Self {
        Self { kind, function: None, detail: detail.to_string() }
    }

    /// The save holds something that no run could have written.
    pub(super) fn corrupt(detail: impl Display) -> Self {
        Self::new(ErrorKind::Corrupt, detail)
    }

    /// The save was sound for the code that wrote it.
    pub(super) fn outdated(detail: impl Display) -> Self {
        Self::new(ErrorKind::Outdated, detail)
    }

    /// The state has no saved form.
    pub(super) fn unsaveable(detail: impl Display) -> Self {
        Self::new(ErrorKind::Unsaveable, detail)
    }

    /// Names the function at fault, unless one further in has been named.
    pub(super) fn in_function(mut self, function: &str) -> Self {
        self.function.get_or_insert_with(|| function.into());
        self
    }

    /// Says where in the save the fault lies.
    pub(super) fn at(mut self, place: impl Display) -> Self {
        self.detail = format!("{place}: {}", self.detail);
        self
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The save name of the innermost coroutine function at fault, if there is one.
    pub fn function(&self) -> Option<&str> {
        self.function.as_deref()
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            ErrorKind::Corrupt => "the save is corrupt",
            ErrorKind::NewerFormat => "the save is from a newer version",
            ErrorKind::Unregistered => "the registry lacks an entry",
            ErrorKind::Outdated => "the save is outdated",
            ErrorKind::TooDeep => "the save is nested too deeply",
            ErrorKind::Unsaveable => "the state cannot be saved",
            ErrorKind::Busy => "the scheduler is busy",
            ErrorKind::Dropped => "the scheduler has been dropped",
            ErrorKind::WrongTag => "the save is from another scheduler",
            ErrorKind::Unmapped => "the save has ids from another world",
            ErrorKind::NotClone => "the scheduler requires `clone`",
            ErrorKind::WrongMachines => "the save holds other state machines",
        })?;
        if let Some(function) = &self.function {
            write!(f, " for `{function}`")?;
        }
        write!(f, ": {}", self.detail)
    }
}

impl core::error::Error for Error {}

/// Refuses a format that this release cannot read.
pub(super) fn check_format(format: u64) -> Result<(), Error> {
    match format {
        0 => Err(Error::corrupt("there is no format 0")),
        1..=VERSION => Ok(()),
        _ => Err(Error::new(
            ErrorKind::NewerFormat,
            format_args!("it has format {format}, and this build reads up to format {VERSION}; update the game"),
        )),
    }
}
