//! What becomes of a coroutine that a patch has left behind.

use alloc::string::String;
use core::fmt;

use crate::save::Error;
use crate::scheduler::CoroutineId;

/// A saved coroutine that cannot go on, because its code has changed or has left the registry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outdated {
    pub(super) id: CoroutineId,
    pub(super) name: String,
    pub(super) error: Error,
    pub(super) can_restart: bool,
}

/// What [`Scheduler::load_with`](crate::Scheduler::load_with) does with an [`Outdated`] coroutine.
///
/// The `finally` cleanups of the saved run are not run in any case, and its unread mail is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recovery {
    /// Runs it from the top in the next update pass. It keeps its id, group, pause and place in the order, and
    /// those who wait for it go on waiting. The load fails unless it [can restart](Outdated::can_restart).
    Restart,
    /// Loads it as stopped. It stays registered if it was, and if its arguments can still be read.
    Skip,
    /// Fails the whole load.
    Fail,
}

impl Outdated {
    /// Its id.
    pub fn id(&self) -> CoroutineId {
        self.id
    }

    /// The name that it was saved under. [`Error::function`] names the function that changed, which may be a child.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What has changed.
    pub fn error(&self) -> &Error {
        &self.error
    }

    /// Whether the save holds its arguments.
    ///
    /// It holds those of a registered coroutine. Of any other, it holds those that are not `mut` and are still kept.
    pub fn can_restart(&self) -> bool {
        self.can_restart
    }
}

impl fmt::Display for Outdated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`: {}", self.id, self.name, self.error)
    }
}
