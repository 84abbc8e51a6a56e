//! One machine as plain data.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;

use super::blueprint::{AnyKind, Data, DataType, Kind, Types};
use super::holder::Revived;
use crate::fsm::context::Lifecycle;
use crate::fsm::{Error, Fsm};
use crate::scheduler::Group;
use crate::scheduler::checksum::Checksum;

pub(crate) struct Image<W: 'static> {
    pub(crate) kind: Arc<dyn AnyKind<W>>,
    pub(crate) name: String,
    /// The index of its current state, if it is running.
    pub(crate) current: Option<usize>,
    pub(crate) is_destroyed: bool,
    pub(crate) seconds_in_state: f64,
    pub(crate) owner: Data,
    pub(crate) states: Vec<Data>,
    pub(crate) values: Vec<(Box<str>, DataType, Data)>,
    pub(crate) place: Place,
}

/// Where a machine stands in its scheduler and its manager.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// Present if it has a scheduler. This and `inside` are [`Group::NONE`] once they are gone.
    pub(crate) group: Option<Group>,
    pub(crate) inside: Option<Group>,
    pub(crate) serial: Option<u64>,
    /// Its manager has been asked to destroy it, and its last hooks have yet to run.
    pub(crate) is_retired: bool,
}

impl<W: 'static, O: 'static> AnyKind<W> for Kind<W, O> {
    fn types(&self) -> &Types {
        &self.types
    }

    fn capture(self: Arc<Self>, machine: &dyn Any) -> Result<Image<W>, Error> {
        let machine: &Fsm<W, O> = machine.downcast_ref().expect("a machine has the owner of its blueprint");
        let (types, name) = (&self.types, || String::from(machine.name()));
        if let Some(&state) = machine.states().get(types.states.len()) {
            return Err(Error::UnlistedState { machine: name(), state });
        }
        let states = types.states.iter().enumerate().map(|(index, (state, _))| (state.copy)(machine.states.get(index)));
        let values = machine.blackboard.iter().map(|(key, value, stored)| {
            let listed = types.values.iter().find(|listed| listed.id == value.type_id());
            let listed = listed.ok_or_else(|| Error::UnlistedValue { machine: name(), name: key.into(), stored })?;
            Ok((key.into(), listed.clone(), (listed.copy)(value)))
        });
        Ok(Image {
            values: values.collect::<Result<_, Error>>()?,
            name: name(),
            current: machine.core.lifecycle.index(),
            is_destroyed: machine.is_destroyed(),
            seconds_in_state: machine.core.seconds_in_state,
            owner: (types.owner.copy)(&machine.owner),
            states: states.collect(),
            place: Place::default(),
            kind: self,
        })
    }

    fn revive(self: Arc<Self>, image: &Image<W>) -> Result<Box<dyn Revived<W>>, Error> {
        let (owner, states) = ((self.clone_owner)(&*image.owner), image.states.iter().map(|state| &**state as _));
        let mut machine = self.builder(image.name.clone(), owner, states).assemble_alone()?;
        let unstarted = if image.is_destroyed { Lifecycle::Destroyed } else { Lifecycle::NotStarted };
        machine.set_lifecycle(image.current.map_or(unstarted, Lifecycle::In));
        machine.core.seconds_in_state = image.seconds_in_state;
        for (name, listed, value) in &image.values {
            machine.blackboard.insert(name.clone(), (listed.copy)(&**value), listed.path);
        }
        Ok(Box::new(machine))
    }
}

impl<W> Image<W> {
    pub(super) fn add_to(&self, sum: Checksum) -> Checksum {
        let Place { group, serial, is_retired, .. } = self.place;
        let words = [
            self.current.map_or(u64::MAX - u64::from(self.is_destroyed), |index| index as u64),
            self.seconds_in_state.to_bits(),
            group.unwrap_or(Group::NONE).0.0,
            serial.unwrap_or(0) << 1 | u64::from(is_retired),
        ];
        words.into_iter().fold(sum.add_text(self.kind.types().name).add_text(&self.name), Checksum::add)
    }
}
