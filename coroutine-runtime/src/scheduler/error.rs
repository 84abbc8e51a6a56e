//! Why a scheduler refused a call.

use core::fmt;

use super::CoroutineId;
use crate::time::ClockError;

/// Why a scheduler refused a call. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The coroutine has been freed, or belongs to another scheduler.
    UnknownId(CoroutineId),
    /// The coroutine was not registered, so the scheduler has no call to start it from.
    NotRegistered(CoroutineId),
    /// A clock refused a setting.
    Clock(ClockError),
    /// The coroutine of this name lacks the `clone` option, so it cannot be put in a snapshot.
    NotCloneable(&'static str),
    /// The call was made from a coroutine, a destructor or a handler that the scheduler was running.
    Busy,
    /// The snapshot was taken from a scheduler with another tag.
    WrongTag {
        /// The tag of the scheduler that the snapshot was taken from.
        snapshot: u16,
        /// The tag of this scheduler.
        scheduler: u16,
    },
    /// The scheduler has been dropped, or its thread is ending.
    Dropped,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownId(id) => write!(f, "coroutine {id} has been freed, or belongs to another scheduler"),
            Self::NotRegistered(id) => write!(f, "coroutine {id} runs only once: use `register` to run it again"),
            Self::Clock(error) => error.fmt(f),
            Self::NotCloneable(name) => {
                write!(f, "`{name}` cannot be put in a snapshot, which needs coroutines with `#[coroutine(clone)]`")
            }
            Self::Busy => f.write_str("the scheduler is running a coroutine: make this call between ticks"),
            Self::WrongTag { snapshot, scheduler } => {
                write!(f, "the snapshot is of a scheduler with tag {snapshot}, but this one has tag {scheduler}")
            }
            Self::Dropped => f.write_str("the scheduler has been dropped"),
        }
    }
}

impl core::error::Error for Error {}

impl From<ClockError> for Error {
    fn from(error: ClockError) -> Self {
        Self::Clock(error)
    }
}
