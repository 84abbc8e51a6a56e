//! What can go wrong with a machine, a manager or a module.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{MAX_CHANGES, StateId};
use crate::protocol::without_paths;

/// A misuse of a machine, a blackboard, a manager or the procedures. Its message names the cause and the fix.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's docs cover its fields")]
pub enum Error {
    /// The machine was built with no states.
    NoStates { machine: String },
    /// The machine was given two states of one type.
    DuplicateState { machine: String, state: StateId },
    /// The machine has no state of the type asked for.
    UnknownState { machine: String, state: StateId },
    /// The machine was started while running in `state`.
    AlreadyRunning { machine: String, state: StateId },
    /// The machine has not been started, so it has no state to change from or to tell of.
    NotStarted { machine: String },
    /// The machine has been destroyed.
    Destroyed { machine: String },
    /// The machine made [`MAX_CHANGES`] changes in a row, and stayed in `from` though asked to go on to `to`.
    EndlessChanges { machine: String, from: StateId, to: StateId },
    /// The state needs a scheduler, and the machine was given none or has outlived it.
    NoScheduler { machine: String, state: StateId },
    /// The manager already has a machine of this name, with an owner of this type.
    DuplicateName { machine: String, owner: &'static str },
    /// The id is that of a destroyed machine, whose owner was of this type.
    StaleId { owner: &'static str },
    /// The machine was reached through its manager while one of its hooks, or another `with`, was using it.
    Busy { machine: String },
    /// The procedures were used before [`Procedures::init`](super::Procedures::init).
    NotInitialized,
    /// The procedures were initialised twice.
    AlreadyInitialized,
    /// The blackboard has no value of this name.
    MissingValue { name: String },
    /// The blackboard's value of this name is a `stored`, and was used as a `requested`.
    TypeMismatch { name: String, stored: &'static str, requested: &'static str },
    /// A failure of your own [`Module`](super::Module), in your words.
    Custom(String),
    /// One call met all of these, in this order.
    Several(Vec<Error>),
    /// The state runs a coroutine, and the group that the machine is [inside](super::FsmBuilder::inside) is gone.
    ParentGroupRemoved { machine: String, state: StateId },
    /// A `Goto` that was loaded from a save names a state that the machine does not have, or two of its states.
    UnknownStateName { machine: String, name: &'static str },
    /// The machine cannot be copied, since it was not built from a blueprint.
    NoBlueprint { machine: String },
    /// The machine cannot be copied, since `state` was added to its builder and not to its blueprint.
    UnlistedState { machine: String, state: StateId },
    /// The machine cannot be copied, since its blackboard's `name` is a `stored`, which its blueprint does not list.
    UnlistedValue { machine: String, name: String, stored: &'static str },
    /// The machine cannot be copied with this scheduler, since its coroutines run in another.
    OtherScheduler { machine: String },
    /// A manager was to be copied or restored while one of its machines was in use.
    ManagerBusy,
    /// The list of machines to restore does not have what is `expected` at the index `position`.
    WrongMachines { position: usize, expected: &'static str },
    /// The scheduler refused its part of a snapshot or a restore.
    Refused(crate::scheduler::Error),
}

// Those of the scheduler's errors that hold a float never come from a snapshot or a restore.
impl Eq for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoStates { machine } => write!(f, "machine `{machine}` has no states: add one with `.state(..)`"),
            Self::DuplicateState { machine, state } => {
                write!(f, "machine `{machine}` has the state `{state}` twice: give each state a type of its own")
            }
            Self::UnknownState { machine, state } => {
                write!(f, "machine `{machine}` has no state `{state}`: add it with `.state(..)`")
            }
            Self::AlreadyRunning { machine, state } => {
                write!(f, "machine `{machine}` is already running, in `{state}`: use `change_to` to move it")
            }
            Self::NotStarted { machine } => write!(f, "machine `{machine}` has not been started: start it first"),
            Self::Destroyed { machine } => write!(f, "machine `{machine}` has been destroyed: build a new one"),
            Self::EndlessChanges { machine, from, to } => write!(
                f,
                "machine `{machine}` changed state {MAX_CHANGES} times in a row, and `{from}` asks for `{to}`: \
                 break the cycle, or ask for one of its changes in `update`"
            ),
            Self::NoScheduler { machine, state } => write!(
                f,
                "state `{state}` of machine `{machine}` runs a coroutine, but there is no scheduler: \
                 build the machine with `.scheduler(&sched)`, and keep that scheduler alive"
            ),
            Self::ParentGroupRemoved { machine, state } => write!(
                f,
                "state `{state}` of machine `{machine}` runs a coroutine, but the group that the machine is inside \
                 has been removed: destroy the machine when you remove that group"
            ),
            Self::DuplicateName { machine, owner } => {
                write!(f, "there is already a machine `{machine}` owned by a `{owner}`: choose another name")
            }
            Self::StaleId { owner } => {
                write!(f, "the machine of this `FsmId<{owner}>` has been destroyed: test for it with `contains`")
            }
            Self::Busy { machine } => {
                write!(f, "machine `{machine}` is in use: from its own hooks, reach it through their context")
            }
            Self::NotInitialized => f.write_str("the procedures are not initialised: call `Procedures::init` first"),
            Self::AlreadyInitialized => f.write_str("the procedures are already initialised: shut them down first"),
            Self::MissingValue { name } => write!(f, "the blackboard has no value `{name}`: set it first"),
            Self::TypeMismatch { name, stored, requested } => write!(
                f,
                "the blackboard's `{name}` is a `{stored}`, not a `{requested}`: use that type, or remove it first"
            ),
            Self::UnknownStateName { machine, name } => write!(
                f,
                "a `Goto` from a save leads to `{name}`, and machine `{machine}` has not exactly one state of that \
                 name: if you renamed it, add `.was::<NewName>(\"{name}\")` to the blueprint"
            ),
            Self::NoBlueprint { machine } => {
                write!(f, "machine `{machine}` cannot be copied: build it from a `Blueprint`")
            }
            Self::UnlistedState { machine, state } => write!(
                f,
                "state `{state}` of machine `{machine}` cannot be copied: add it to the blueprint, not to the builder"
            ),
            Self::UnlistedValue { machine, name, stored } => write!(
                f,
                "`{name}` on the blackboard of machine `{machine}` cannot be copied: add `.value::<{}>()` to the \
                 blueprint",
                without_paths(stored)
            ),
            Self::OtherScheduler { machine } => {
                write!(f, "machine `{machine}` runs its coroutines in another scheduler: copy it with that one")
            }
            Self::ManagerBusy => f.write_str("a machine of the manager is in use: make this call between updates"),
            Self::WrongMachines { position, expected } => write!(
                f,
                "the list of machines has to have {expected} at index {position}: pass the list that was copied, in \
                 the same order"
            ),
            Self::Refused(error) => error.fmt(f),
            Self::Custom(message) => f.write_str(message),
            Self::Several(errors) => {
                write!(f, "{} errors:", errors.len())?;
                errors.iter().try_for_each(|error| write!(f, "\n- {error}"))
            }
        }
    }
}

impl core::error::Error for Error {}

/// Gathers the errors of a call that finishes its work before it reports them.
///
/// Every machine holds one, so it takes a single word.
#[derive(Default)]
#[expect(clippy::box_collection, reason = "it is nearly always empty")]
pub(super) struct Errors(Option<Box<Vec<Error>>>);

impl Errors {
    #[cold]
    pub(super) fn push(&mut self, error: Error) {
        match error {
            Error::Several(errors) => errors.into_iter().for_each(|error| self.0.get_or_insert_default().push(error)),
            error => self.0.get_or_insert_default().push(error),
        }
    }

    #[inline]
    pub(super) fn push_if_err(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.push(error);
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Hands over what was gathered, and starts afresh.
    #[inline]
    pub(super) fn report(&mut self) -> Result<(), Error> {
        match self.0.take() {
            None => Ok(()),
            Some(mut errors) if errors.len() == 1 => Err(errors.remove(0)),
            Some(errors) => Err(Error::Several(*errors)),
        }
    }
}
