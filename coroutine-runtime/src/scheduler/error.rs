//! Why a scheduler refused a call.

use core::fmt;

use super::{CoroutineId, Group};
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
    /// The group has been removed, or belongs to another scheduler.
    UnknownGroup(Group),
    /// The coroutine is registered, and has no run.
    NotRunning(CoroutineId),
    /// A mailbox is at its limit.
    MailboxFull {
        /// The coroutine whose mailbox it is.
        id: CoroutineId,
        /// How many values a mailbox may hold.
        limit: usize,
    },
    /// The coroutine to fast-forward is executing: it made the call, or started or fast-forwarded the one that did.
    Executing(CoroutineId),
    /// The time to fast-forward was NaN.
    NanSeconds,
    /// Coroutines were starting and fast-forwarding each other 64 deep.
    TooDeep,
    /// The snapshot is another scheduler's, and its coroutines have [owners](super::Scheduler::new_owned_group).
    Unmapped,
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
            Self::UnknownGroup(group) => write!(f, "{group:?} has been removed, or belongs to another scheduler"),
            Self::NotRunning(id) => write!(f, "coroutine {id} is not running: `start` it first"),
            Self::MailboxFull { id, limit } => write!(
                f,
                "the mailbox of coroutine {id} is at its limit of {limit}: have the script `receive` what it is sent, \
                 or raise the limit with `set_mailbox_limit`"
            ),
            Self::Executing(id) => {
                write!(f, "coroutine {id} is executing: fast-forward it from another, or between ticks")
            }
            Self::NanSeconds => f.write_str("the time to fast-forward is NaN: pass a number of seconds, or infinity"),
            Self::Unmapped => f.write_str(
                "the snapshot is from another scheduler, and its coroutines belong to objects whose ids may differ \
                 here: restore it with a map of those ids",
            ),
            Self::TooDeep => {
                f.write_str("coroutines are starting or fast-forwarding each other 64 deep: yield before the next call")
            }
        }
    }
}

impl core::error::Error for Error {}

impl From<ClockError> for Error {
    fn from(error: ClockError) -> Self {
        Self::Clock(error)
    }
}
