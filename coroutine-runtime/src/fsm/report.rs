//! What a manager tells of each of its machines.

use alloc::string::String;
use core::any::{TypeId, type_name};

use super::machine_list::Entry;
use super::{Fsm, FsmId, StateId};

/// One machine in a [list](super::FsmManager::list), whatever its owner.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MachineReport {
    /// Its name.
    pub name: String,
    /// The type of its owner, as `type_name` gives it.
    pub owner: &'static str,
    /// Whether one of its hooks or a `with` is using it, so that its state cannot be read.
    pub is_busy: bool,
    /// Its current state, unless it is not running or is busy.
    pub current: Option<StateId>,
    /// The scaled seconds since that was entered, or zero.
    pub time_in_state: f32,
    serial: u64,
    owner_id: TypeId,
}

impl MachineReport {
    /// `machine` is `None` if it is busy.
    pub(super) fn new<W, O: 'static>(entry: &Entry, machine: Option<&Fsm<W, O>>) -> Self {
        Self {
            name: (*entry.name).into(),
            owner: type_name::<O>(),
            is_busy: machine.is_none(),
            current: machine.and_then(Fsm::current),
            time_in_state: machine.map_or(0.0, Fsm::time_in_state),
            serial: entry.serial,
            owner_id: TypeId::of::<O>(),
        }
    }

    /// Its id, if its owner is an `O`.
    pub fn id<O: 'static>(&self) -> Option<FsmId<O>> {
        (self.owner_id == TypeId::of::<O>()).then(|| FsmId::new(self.serial))
    }
}
