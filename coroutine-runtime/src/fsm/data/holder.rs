//! The things that hold machines, which a snapshot reads and a restore refills.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::mem;

use super::image::{Image, Place};
use crate::fsm::context::FsmCore;
use crate::fsm::coroutines::StateGroup;
use crate::fsm::machine_list::SharedList;
use crate::fsm::{Error, Fsm, FsmManager, Procedures};
use crate::scheduler::Scheduler;

/// Holds state machines that go into a snapshot or a save: an [`Fsm`], a `Vec` of them, an [`FsmManager`] or
/// [`Procedures`]. The trait is sealed.
///
/// See [`Scheduler::snapshot_machines`].
pub trait Machines<W: 'static>: Holder<W> {}

impl<W: 'static, H: Holder<W>> Machines<W> for H {}

/// Which of those it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Machine,
    List,
    Manager,
    Procedures,
}

/// What one holder held.
pub(crate) struct HolderImage<W: 'static> {
    pub(crate) shape: Shape,
    pub(crate) machines: Vec<Image<W>>,
    /// That of the next machine of a manager.
    pub(crate) next_serial: u64,
}

/// An `Fsm` whose type of owner is hidden.
pub struct Held<'a, W: 'static> {
    pub(super) machine: &'a dyn Any,
    pub(super) core: &'a FsmCore<W>,
    pub(super) place: Place,
}

type Visitor<'a, W> = dyn FnMut(Held<'_, W>) -> Result<(), Error> + 'a;

pub trait Holder<W: 'static> {
    /// Also the type of owner that its machines must have, if there is one. Fails if it is in use.
    fn shape(&self) -> Result<(Shape, Option<TypeId>), Error>;

    /// Shows each machine in order, and returns the next serial.
    fn visit(&self, each: &mut Visitor<'_, W>) -> Result<u64, Error>;

    /// Takes `machines`, which fit its shape, and returns those that it had.
    fn refill(&mut self, machines: Vec<(Box<dyn Revived<W>>, Place)>, next_serial: u64) -> Box<dyn Any>;
}

/// An `Fsm` that has been made from an image, and is in no scheduler or manager yet.
pub trait Revived<W: 'static>: Any {
    fn join_scheduler(&mut self, scheduler: &Scheduler<W>, place: Place);

    fn join_manager(self: Box<Self>, manager: &FsmManager<W>, list: &SharedList<W>, place: Place);
}

impl<W: 'static, O: 'static> Revived<W> for Fsm<W, O> {
    fn join_scheduler(&mut self, scheduler: &Scheduler<W>, Place { group, inside, .. }: Place) {
        self.core.coroutines = group.map(|group| {
            let mut coroutines = StateGroup::without_group(scheduler.handle(), self.name(), inside);
            coroutines.take_over(scheduler, group);
            coroutines
        });
    }

    fn join_manager(mut self: Box<Self>, manager: &FsmManager<W>, list: &SharedList<W>, place: Place) {
        self.core.info.manager = manager.downgrade();
        place.serial.inspect(|&serial| list.skip_to(serial));
        list.insert(*self, place.is_retired);
    }
}

fn visit_each<W: 'static, O: 'static>(machines: &[Fsm<W, O>], each: &mut Visitor<'_, W>) -> Result<u64, Error> {
    machines.iter().try_for_each(|machine| each(Held { machine, core: &machine.core, place: Place::default() }))?;
    Ok(0)
}

fn typed<W: 'static, O: 'static>(machines: Vec<(Box<dyn Revived<W>>, Place)>) -> impl Iterator<Item = Fsm<W, O>> {
    machines.into_iter().map(|(machine, _)| *(machine as Box<dyn Any>).downcast().expect("its owner was checked"))
}

impl<W: 'static, O: 'static> Holder<W> for Fsm<W, O> {
    fn shape(&self) -> Result<(Shape, Option<TypeId>), Error> {
        Ok((Shape::Machine, Some(TypeId::of::<O>())))
    }

    fn visit(&self, each: &mut Visitor<'_, W>) -> Result<u64, Error> {
        visit_each(core::slice::from_ref(self), each)
    }

    fn refill(&mut self, machines: Vec<(Box<dyn Revived<W>>, Place)>, _: u64) -> Box<dyn Any> {
        Box::new(mem::replace(self, typed(machines).next().expect("there is one")))
    }
}

impl<W: 'static, O: 'static> Holder<W> for Vec<Fsm<W, O>> {
    fn shape(&self) -> Result<(Shape, Option<TypeId>), Error> {
        Ok((Shape::List, Some(TypeId::of::<O>())))
    }

    fn visit(&self, each: &mut Visitor<'_, W>) -> Result<u64, Error> {
        visit_each(self, each)
    }

    fn refill(&mut self, machines: Vec<(Box<dyn Revived<W>>, Place)>, _: u64) -> Box<dyn Any> {
        Box::new(mem::replace(self, typed(machines).collect()))
    }
}

impl<W: 'static> Holder<W> for Procedures<W> {
    fn shape(&self) -> Result<(Shape, Option<TypeId>), Error> {
        Ok((Shape::Procedures, Some(TypeId::of::<()>())))
    }

    fn visit(&self, each: &mut Visitor<'_, W>) -> Result<u64, Error> {
        visit_each(self.machine.as_slice(), each)
    }

    fn refill(&mut self, machines: Vec<(Box<dyn Revived<W>>, Place)>, _: u64) -> Box<dyn Any> {
        Box::new(mem::replace(&mut self.machine, typed(machines).next()))
    }
}

impl<W: 'static> Holder<W> for FsmManager<W> {
    fn shape(&self) -> Result<(Shape, Option<TypeId>), Error> {
        if self.is_in_use() { Err(Error::ManagerBusy) } else { Ok((Shape::Manager, None)) }
    }

    fn visit(&self, each: &mut Visitor<'_, W>) -> Result<u64, Error> {
        self.shared_list().visit(&mut |machine, core, serial, is_retired| {
            each(Held { machine, core, place: Place { serial: Some(serial), is_retired, ..Place::default() } })
        })
    }

    fn refill(&mut self, machines: Vec<(Box<dyn Revived<W>>, Place)>, next_serial: u64) -> Box<dyn Any> {
        let list = SharedList::new();
        machines.into_iter().for_each(|(machine, place)| machine.join_manager(self, &list, place));
        list.skip_to(next_serial);
        self.shared_list().swap(&list);
        Box::new(list)
    }
}
