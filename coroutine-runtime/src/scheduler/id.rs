//! Names for coroutines and groups, and what can be learnt about one.

use core::fmt;

/// How many coroutines or groups can exist at once, and how often one slot is used before it is retired.
pub(crate) const LIMIT: u32 = (1 << 24) - 1;

/// A scheduler's tag, a generation and a slot, in one word. Saves hold this word, so its layout is frozen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub(crate) u64);

impl Key {
    /// Names nothing, since no scheduler has this slot.
    pub(crate) const NONE: Self = Self::new(0, 0, LIMIT);

    #[inline]
    pub(crate) const fn new(tag: u16, generation: u32, slot: u32) -> Self {
        Self((tag as u64) << 48 | (generation as u64) << 24 | slot as u64)
    }

    #[inline]
    pub(crate) fn tag(self) -> u16 {
        (self.0 >> 48) as u16
    }

    #[inline]
    pub(crate) fn generation(self) -> u32 {
        (self.0 >> 24) as u32 & LIMIT
    }

    #[inline]
    pub(crate) fn slot(self) -> u32 {
        self.0 as u32 & LIMIT
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NONE {
            return f.write_str("none");
        }
        write!(f, "{}v{}", self.slot(), self.generation())?;
        match self.tag() {
            0 => Ok(()),
            tag => write!(f, "@{tag}"),
        }
    }
}

/// Names one coroutine of one scheduler. It never reaches a later coroutine.
///
/// The same calls give the same ids on every machine, and ids survive a restore or a load. Yield one to wait for
/// that coroutine's [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CoroutineId(pub(crate) Key);

impl CoroutineId {
    /// What a start returns when it is refused: its group has been removed, its scheduler has been dropped, or it lacks
    /// the `clone` option that the scheduler requires. It acts as the id of a coroutine long freed.
    pub const NONE: Self = Self(Key::NONE);

    /// Whether this is [`NONE`](Self::NONE). The id of a coroutine that ran and ended at once is not.
    pub fn is_none(self) -> bool {
        self == Self::NONE
    }
}

impl fmt::Display for CoroutineId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:?}", self.0)
    }
}

/// Names a set of coroutines that are stopped, paused, held and slowed together.
///
/// Made by [`Scheduler::new_group`](super::Scheduler::new_group).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Group(pub(crate) Key);

impl Group {
    /// What is returned when no group could be made, since its parent or its scheduler is gone. It acts as a removed
    /// one.
    pub const NONE: Self = Self(Key::NONE);

    /// Whether this is [`NONE`](Self::NONE).
    pub fn is_none(self) -> bool {
        self == Self::NONE
    }
}

/// Where a coroutine stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Registered, and never started.
    Idle,
    /// Executing, waiting, or spawned and about to begin.
    Running,
    /// Frozen by its own pause, or by a pause or a hold of a group that it is in.
    Paused,
    /// Its last run was stopped.
    Stopped,
    /// Its last run returned.
    Finished,
    /// Its last run panicked, returned an `Err` or broke a rule.
    Failed,
}

/// How a run ended: what yielding a [`CoroutineId`] evaluates to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It returned.
    Finished,
    /// It was stopped, restarted or unregistered.
    Stopped,
    /// It panicked, returned an `Err` or broke a rule.
    Failed,
    /// It had been freed before the wait began, so how it ended is not known.
    Gone,
}

/// The order in which the coroutines that are due in one pass run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// The order in which they were started.
    #[default]
    ByStart,
    /// Types in the order each was first started, and start order within a type. Faster for a mixed crowd.
    ByType,
}
