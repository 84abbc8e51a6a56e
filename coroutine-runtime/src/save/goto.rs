//! The saved form of a `Goto` and of a machine's id.

use super::convert::serde_as;
use super::value::intern_text;
use super::wire;
use crate::fsm::{FsmId, Goto};
use crate::scheduler::Transition;

pub(super) fn to_wire(transition: Option<Transition>) -> wire::Goto {
    transition.map_or(wire::Goto::Stay, |transition| transition.target().map_or(wire::Goto::Destroy, wire::Goto::State))
}

pub(super) fn from_wire(saved: wire::Goto) -> Option<Transition> {
    match saved {
        wire::Goto::Stay => None,
        wire::Goto::State(name) => Some(Transition::ChangeByName(intern_text(&name))),
        wire::Goto::Destroy => Some(Transition::Destroy),
    }
}

serde_as!(for Goto, write |goto| to_wire(goto.0), read |saved: wire::Goto| Self(from_wire(saved)));
serde_as!([; O] for FsmId<O>, write |id| id.serial, read |serial: u64| Self::new(serial));
