//! State machines, in the save of their scheduler.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::blueprint::{find_type, name_of_type, read_data, write_data};
use super::record::{Reader, Writer};
use super::value::Value;
use super::wire::{self, machine as field, root};
use super::{Error, ErrorKind, Outdated, Recovery, Registry, Save};
use crate::fsm::data::{
    Data, DataType, HolderImage, Image, Place, Shape, Types, capture_all, check_fit, install, revive_all,
};
use crate::fsm::{self, Machines};
use crate::scheduler::{Group, Handle, Scheduler};

impl<W> Scheduler<W> {
    /// Like [`save`](Self::save), and saves the state machines in `machines` too. It holds what
    /// [`snapshot_machines`](Self::snapshot_machines) does.
    ///
    /// ```
    /// use coroutine_runtime::Scheduler;
    /// use coroutine_runtime::fsm::{Blueprint, FsmManager, State};
    /// use coroutine_runtime::save::Registry;
    ///
    /// #[derive(Clone, serde::Serialize, serde::Deserialize)]
    /// struct Burning;
    ///
    /// impl State<(), u32> for Burning {}
    ///
    /// let torch = Blueprint::saved("torch").state(Burning);
    /// let registry = Registry::new().with_blueprint(&torch);
    /// let (sched, torches) = (Scheduler::new(), FsmManager::new());
    /// let hall = torches.create(torch.builder("hall", 30).scheduler(&sched), &mut ())?;
    /// let save = sched.save_machines(&registry, &[&torches])?;
    ///
    /// let (sched, mut torches) = (Scheduler::new(), FsmManager::new());
    /// sched.load_machines(&save, &registry, &mut [&mut torches])?;
    /// assert_eq!(torches.with(hall, |torch| *torch.owner())?, 30);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `save` and `snapshot_machines`, or if the blueprint of a machine is not in `registry`.
    pub fn save_machines(&self, registry: &Registry<W>, machines: &[&dyn Machines<W>]) -> Result<Save, Error> {
        let holders = capture_all(self, machines).map_err(refused)?;
        self.save_and(registry, |record| {
            let holders = holders.iter().map(|holder| write_holder(holder, registry, Writer::new(record.save)));
            let holders = holders.collect::<Result<_, _>>()?;
            record.put(root::MACHINES, Value::List(holders));
            Ok(())
        })
    }

    /// Like [`load`](Self::load), and replaces what `machines` hold with the machines in `save`. No hook runs.
    ///
    /// A state that the save lacks has the value that its blueprint gives it.
    ///
    /// # Errors
    ///
    /// As `load`, or if `machines` are not of the types that were saved, in that order, or if a manager is in use, or a
    /// machine is outdated or its blueprint is not in `registry`. Nothing has changed then.
    pub fn load_machines(
        &self,
        save: &Save,
        registry: &Registry<W>,
        machines: &mut [&mut dyn Machines<W>],
    ) -> Result<(), Error> {
        self.load_machines_with(save, registry, machines, |_| Recovery::Fail).map(drop)
    }

    /// Like [`load_machines`](Self::load_machines), and asks `choose` about coroutines as
    /// [`load_with`](Self::load_with) does.
    ///
    /// # Errors
    ///
    /// As `load_machines`, except for the coroutines that `choose` recovers.
    pub fn load_machines_with(
        &self,
        save: &Save,
        registry: &Registry<W>,
        machines: &mut [&mut dyn Machines<W>],
        choose: impl FnMut(&Outdated) -> Recovery,
    ) -> Result<Vec<Outdated>, Error> {
        let (recovered, revived) = self.load_and(save, registry, choose, |record, groups| {
            let saved = if record.has(root::MACHINES) { record.list(root::MACHINES)? } else { &[] };
            let holders = saved.iter().map(|holder| read_holder(Reader::new(record.save, holder)?, registry));
            let holders = holders.collect::<Result<Vec<_>, _>>()?;
            check_groups(&holders, groups)?;
            check_fit(&holders, machines).and_then(|()| revive_all(&holders)).map_err(refused)
        })?;
        install(self, revived, machines);
        Ok(recovered)
    }
}

impl<W> Handle<W> {
    /// Saves the coroutines together with the given state machines.
    ///
    /// See [`Scheduler::save_machines`].
    pub fn save_machines(&self, registry: &Registry<W>, machines: &[&dyn Machines<W>]) -> Result<Save, Error> {
        self.alive()?.save_machines(registry, machines)
    }

    /// Replaces the coroutines and the given state machines with those in `save`.
    ///
    /// See [`Scheduler::load_machines`].
    pub fn load_machines(
        &self,
        save: &Save,
        registry: &Registry<W>,
        machines: &mut [&mut dyn Machines<W>],
    ) -> Result<(), Error> {
        self.alive()?.load_machines(save, registry, machines)
    }

    /// Like `load_machines`, but asks `choose` about each outdated coroutine.
    ///
    /// See [`Scheduler::load_machines_with`].
    pub fn load_machines_with(
        &self,
        save: &Save,
        registry: &Registry<W>,
        machines: &mut [&mut dyn Machines<W>],
        choose: impl FnMut(&Outdated) -> Recovery,
    ) -> Result<Vec<Outdated>, Error> {
        self.alive()?.load_machines_with(save, registry, machines, choose)
    }
}

fn refused(error: fsm::Error) -> Error {
    let kind = match error {
        fsm::Error::ManagerBusy => ErrorKind::Busy,
        fsm::Error::WrongMachines { .. } => ErrorKind::WrongMachines,
        fsm::Error::NoStates { .. } | fsm::Error::DuplicateState { .. } => ErrorKind::Unregistered,
        _ => ErrorKind::Unsaveable,
    };
    Error::new(kind, error)
}

const SHAPES: [(Shape, wire::Holder); 4] = [
    (Shape::Machine, wire::Holder::Fsm),
    (Shape::List, wire::Holder::Vec),
    (Shape::Manager, wire::Holder::FsmManager),
    (Shape::Procedures, wire::Holder::Procedures),
];

fn write_holder<W>(holder: &HolderImage<W>, registry: &Registry<W>, mut record: Writer<'_>) -> Result<Value, Error> {
    record.optional(field::HOLDER, SHAPES.iter().find(|pair| pair.0 == holder.shape).map(|pair| pair.1))?;
    record.optional(field::NEXT_ID, (holder.shape == Shape::Manager).then_some(holder.next_serial))?;
    let machines = holder.machines.iter().map(|image| {
        write_machine(image, registry, Writer::new(record.save))
            .map_err(|error| error.at(format_args!("machine `{}`", image.name)))
    });
    let machines = machines.collect::<Result<_, _>>()?;
    record.put(root::MACHINES, Value::List(machines));
    Ok(record.finish())
}

fn write_machine<W>(image: &Image<W>, registry: &Registry<W>, mut record: Writer<'_>) -> Result<Value, Error> {
    let (types, Place { group, inside, serial, is_retired }) = (image.kind.types(), image.place);
    if !registry.blueprint(types.name).is_some_and(|listed| listed.types().covers(types)) {
        let advice = format!("list its blueprint `{}`, with all its types, by `with_blueprint`", types.name);
        return Err(Error::new(ErrorKind::Unregistered, advice));
    }
    let states = types.states.iter().zip(&image.states);
    let states = states.map(|((state, _), value)| Ok((Value::text(name_of_type(state)), write_data(state, value)?)));
    let values = image.values.iter().map(|(name, data, value)| {
        let typed = (Value::text(name_of_type(data)), write_data(data, value)?);
        Ok((Value::text(String::from(&**name)), Value::Map([typed].into())))
    });
    record.field(field::BLUEPRINT, types.name)?;
    record.field(field::NAME, &image.name)?;
    record.optional(field::ID, serial)?;
    record.optional(field::STATE, image.current.map(|index| name_of_type(&types.states[index].0)))?;
    record.field(field::TIME_IN_STATE, &image.seconds_in_state)?;
    record.optional(field::DESTROYED, image.is_destroyed.then_some(true))?;
    record.optional(field::DESTROYING, is_retired.then_some(true))?;
    record.optional(field::GROUP, group)?;
    record.optional(field::INSIDE, inside)?;
    record.put(field::OWNER, write_data(&types.owner, &image.owner)?);
    record.put(field::STATES, Value::Map(states.collect::<Result<_, Error>>()?));
    record.put(field::BLACKBOARD, Value::Map(values.collect::<Result<_, Error>>()?));
    Ok(record.finish())
}

fn read_holder<W>(mut record: Reader<'_>, registry: &Registry<W>) -> Result<HolderImage<W>, Error> {
    let saved: wire::Holder = record.field(field::HOLDER)?;
    let shape = SHAPES.iter().find(|pair| pair.1 == saved).expect("each is listed").0;
    let next_serial = if shape == Shape::Manager { record.field(field::NEXT_ID)? } else { 0 };
    let machines = record.list(root::MACHINES)?.iter().map(|machine| {
        let mut machine = Reader::new(record.save, machine)?;
        let name: String = machine.field(field::NAME)?;
        read_machine(machine, &name, registry).map_err(|error| error.at(format_args!("machine `{name:.80}`")))
    });
    let machines = machines.collect::<Result<Vec<_>, _>>()?;

    let is_managed = |machine: &Image<W>| machine.place.serial.is_some() || machine.place.is_retired;
    let is_sound = match shape {
        Shape::Manager => {
            let serials = machines.iter().map(|machine| machine.place.serial).chain([Some(next_serial)]);
            let (mut names, mut live) = (BTreeSet::new(), machines.iter().filter(|machine| !machine.place.is_retired));
            [None].into_iter().chain(serials).chain([Some(u64::MAX / 2)]).is_sorted_by(|a, b| a < b)
                && live.all(|machine| names.insert((machine.kind.types().owner.id, &machine.name)))
        }
        _ if machines.iter().any(is_managed) => false,
        Shape::Machine => machines.len() == 1,
        Shape::Procedures => machines.len() <= 1,
        Shape::List => true,
    };
    if !is_sound {
        return Err(Error::corrupt("a list of machines has the wrong length, a repeated name, or ids out of order"));
    }
    record.finish().map(|()| HolderImage { shape, machines, next_serial })
}

fn read_machine<W>(mut record: Reader<'_>, name: &str, registry: &Registry<W>) -> Result<Image<W>, Error> {
    let blueprint: String = record.field(field::BLUEPRINT)?;
    let kind = registry.blueprint(&blueprint).ok_or_else(|| {
        Error::new(ErrorKind::Unregistered, format_args!("list its blueprint `{blueprint:.80}` by `with_blueprint`"))
    })?;
    let types = kind.types();
    let current = record.optional::<String>(field::STATE)?.map(|state| {
        find_type(types, types.state_types(), &state).ok_or_else(|| {
            Error::outdated(format_args!(
                "it is in the state `{state:.80}`, which its blueprint lacks; add `.was::<NewName>(\"{state:.80}\")`"
            ))
        })
    });
    let image = Image {
        kind: kind.clone(),
        name: name.into(),
        current: current.transpose()?,
        is_destroyed: record.optional(field::DESTROYED)?.unwrap_or(false),
        seconds_in_state: record.field(field::TIME_IN_STATE)?,
        owner: read_data(&types.owner, record.take(field::OWNER)?, field::OWNER)?,
        states: read_states(Reader::new(record.save, record.take(field::STATES)?)?, types)?,
        values: read_values(Reader::new(record.save, record.take(field::BLACKBOARD)?)?, types)?,
        place: Place {
            group: record.optional(field::GROUP)?,
            inside: record.optional(field::INSIDE)?,
            serial: record.optional(field::ID)?,
            is_retired: record.optional(field::DESTROYING)?.unwrap_or(false),
        },
    };
    if image.is_destroyed && image.current.is_some() || !(0.0..=f64::MAX).contains(&image.seconds_in_state) {
        return Err(Error::corrupt("it is destroyed and in a state, or its time is negative or not finite"));
    }
    record.finish().map(|()| image)
}

fn is_removed(types: &Types, name: &str) -> bool {
    types.old_names.contains(&(name, None))
}

/// Refuses to drop data, unless the blueprint says that its type is gone.
fn check_removed(types: &Types, name: &str) -> Result<(), Error> {
    if is_removed(types, name) {
        return Ok(());
    }
    Err(Error::outdated(format_args!(
        "it holds a `{name:.80}`, which its blueprint lacks; add `.was::<NewName>(\"{name:.80}\")` if you renamed \
         that, or `.removed(\"{name:.80}\")` to drop it"
    )))
}

fn read_states(mut saved: Reader<'_>, types: &Types) -> Result<Vec<Data>, Error> {
    let mut states = Vec::from_iter(types.states.iter().map(|(state, initial)| (state.copy)(&**initial)));
    let own_names = Vec::from_iter(types.state_types().map(name_of_type));
    // A state that the save has under its own name takes no fields from one that a `was` leads to it.
    let mut is_filled = Vec::from_iter(own_names.iter().map(|name| saved.has(name)));
    while let Some(name) = saved.leftover() {
        let value = saved.take(name)?;
        let has_fields = !matches!(value, Value::Null) && *value != Value::Map(Vec::new());
        let is_heir = |&index: &usize| own_names[index] == name || !(is_filled[index] || is_removed(types, name));
        let heir = find_type(types, types.state_types(), name).filter(is_heir);
        match heir.filter(|&index| types.states[index].0.codec.is_some()) {
            Some(index) => match read_data(&types.states[index].0, value, name) {
                Ok(state) => (states[index], is_filled[index]) = (state, true),
                // A state that had no fields gets the first values of those that it has now.
                Err(_) if !has_fields => {}
                Err(error) if own_names[index] == name => return Err(error),
                Err(error) => return Err(error.at(format_args!("`.removed(\"{name:.80}\")` would drop this"))),
            },
            None if has_fields => check_removed(types, name)?,
            None => {}
        }
    }
    Ok(states)
}

fn read_values(mut saved: Reader<'_>, types: &Types) -> Result<Vec<(Box<str>, DataType, Data)>, Error> {
    let mut values = Vec::new();
    while let Some(name) = saved.leftover() {
        let mut typed = Reader::new(saved.save, saved.take(name)?)?;
        let type_name = typed.leftover().ok_or_else(|| Error::corrupt(format_args!("`{name:.80}` has no type")))?;
        match (find_type(types, types.values.iter(), type_name), typed.take(type_name)?) {
            (Some(index), value) => {
                let data = &types.values[index];
                values.push((name.into(), data.clone(), read_data(data, value, name)?));
            }
            (None, _) => check_removed(types, type_name)?,
        }
        typed.finish()?;
    }
    Ok(values)
}

fn check_groups<W>(holders: &[HolderImage<W>], groups: &BTreeSet<Group>) -> Result<(), Error> {
    let mut taken = BTreeSet::new();
    for Image { name, place, .. } in holders.iter().flat_map(|holder| &holder.machines) {
        let [group, inside] = [place.group, place.inside].map(|group| group.filter(|group| !group.is_none()));
        if group.iter().chain(&inside).any(|group| !groups.contains(group))
            || group.is_some_and(|own| !taken.insert(own))
        {
            return Err(Error::corrupt(format_args!("the group of machine `{name:.80}` is missing, or is another's")));
        }
    }
    Ok(())
}
