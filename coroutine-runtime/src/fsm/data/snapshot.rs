//! Copying a scheduler with its machines, and going back to the copy.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::Machines;
use super::blueprint::AnyKind;
use super::holder::{Held, HolderImage, Revived, Shape};
use super::image::{Image, Place};
use crate::fsm::Error;
use crate::scheduler::checksum::Checksum;
use crate::scheduler::{self, Handle, Scheduler};
use crate::time::Time;

/// A scheduler and its state machines at one moment, made by [`Scheduler::snapshot_machines`].
///
/// It can be restored any number of times. A clone shares the copies.
pub struct Snapshot<W: 'static = ()> {
    scheduler: scheduler::Snapshot<W>,
    holders: Arc<[HolderImage<W>]>,
}

impl<W> Scheduler<W> {
    /// Like [`snapshot`](Self::snapshot), and copies the state machines in `machines` too.
    ///
    /// It holds the current state of each and its time, the fields of all its states, its owner, its blackboard and a
    /// `Goto` that it has yet to act on. Each must come from a [`Blueprint`](crate::fsm::Blueprint), which has an
    /// example.
    ///
    /// # Errors
    ///
    /// As `snapshot`, or if a machine has no blueprint, holds what that does not list, or runs in another scheduler, or
    /// if a manager is in use.
    pub fn snapshot_machines(&self, machines: &[&dyn Machines<W>]) -> Result<Snapshot<W>, Error> {
        let holders = capture_all(self, machines)?.into();
        Ok(Snapshot { scheduler: self.snapshot().map_err(Error::Refused)?, holders })
    }

    /// Like [`restore`](Self::restore), and replaces what `machines` hold with the machines in `snapshot`. No hook
    /// runs.
    ///
    /// # Errors
    ///
    /// As `restore`, or if `machines` are not of the types that were copied, in that order, or if a manager is in use.
    /// Nothing has changed then.
    pub fn restore_machines(&self, snapshot: &Snapshot<W>, machines: &mut [&mut dyn Machines<W>]) -> Result<(), Error> {
        check_fit(&snapshot.holders, machines)?;
        let revived = revive_all(&snapshot.holders)?;
        self.restore(&snapshot.scheduler).map_err(Error::Refused)?;
        install(self, revived, machines);
        Ok(())
    }
}

impl<W> Handle<W> {
    /// Copies the coroutines together with the given state machines.
    ///
    /// See [`Scheduler::snapshot_machines`].
    pub fn snapshot_machines(&self, machines: &[&dyn Machines<W>]) -> Result<Snapshot<W>, Error> {
        self.upgrade().ok_or(DROPPED)?.snapshot_machines(machines)
    }

    /// Takes the coroutines and the given state machines back to `snapshot`.
    ///
    /// See [`Scheduler::restore_machines`].
    pub fn restore_machines(&self, snapshot: &Snapshot<W>, machines: &mut [&mut dyn Machines<W>]) -> Result<(), Error> {
        self.upgrade().ok_or(DROPPED)?.restore_machines(snapshot, machines)
    }
}

const DROPPED: Error = Error::Refused(scheduler::Error::Dropped);

pub(crate) fn capture_all<W>(
    scheduler: &Scheduler<W>,
    holders: &[&dyn Machines<W>],
) -> Result<Vec<HolderImage<W>>, Error> {
    let capture_holder = |holder: &&dyn Machines<W>| {
        let (shape, mut machines) = (holder.shape()?.0, Vec::new());
        let next_serial = holder.visit(&mut |held| capture(scheduler, held).map(|image| machines.push(image)))?;
        Ok(HolderImage { shape, machines, next_serial })
    };
    holders.iter().map(capture_holder).collect()
}

fn capture<W>(scheduler: &Scheduler<W>, Held { machine, core, mut place }: Held<'_, W>) -> Result<Image<W>, Error> {
    let name = || core.info.name.clone();
    let kind = core.info.kind.as_ref().and_then(|kind| kind.downcast_ref::<Arc<dyn AnyKind<W>>>());
    let kind = kind.ok_or_else(|| Error::NoBlueprint { machine: name() })?;
    if let Some(coroutines) = &core.coroutines {
        if coroutines.scheduler().is_none_or(|own| own.epoch() != scheduler.epoch()) {
            return Err(Error::OtherScheduler { machine: name() });
        }
        (place.group, place.inside) = (Some(coroutines.group()), coroutines.parent(scheduler));
    }
    Ok(Image { place, ..kind.clone().capture(machine)? })
}

/// Checks that each holder can take its image.
pub(crate) fn check_fit<W>(images: &[HolderImage<W>], holders: &[&mut dyn Machines<W>]) -> Result<(), Error> {
    for position in 0..images.len().max(holders.len()) {
        let shape = holders.get(position).map(|holder| holder.shape()).transpose()?;
        let fits = images.get(position).zip(shape).is_some_and(|(image, (shape, owner))| {
            let owners = || image.machines.iter().map(|machine| machine.kind.types().owner.id);
            image.shape == shape && owner.is_none_or(|owner| owners().all(|each| each == owner))
        });
        if !fits {
            let expected = images.get(position).map_or("nothing", |image| match image.shape {
                Shape::Machine => "an `Fsm` with the same type of owner",
                Shape::List => "a `Vec` of machines with the same type of owner",
                Shape::Manager => "an `FsmManager`",
                Shape::Procedures => "`Procedures`",
            });
            return Err(Error::WrongMachines { position, expected });
        }
    }
    Ok(())
}

/// For each holder, its new machines and its next serial.
type RevivedHolders<W> = Vec<(Vec<(Box<dyn Revived<W>>, Place)>, u64)>;

/// Comes before the scheduler is replaced, since it runs the user's code.
pub(crate) fn revive_all<W>(images: &[HolderImage<W>]) -> Result<RevivedHolders<W>, Error> {
    let revive = |image: &Image<W>| Ok((image.kind.clone().revive(image)?, image.place));
    let revive_holder = |holder: &HolderImage<W>| {
        Ok((holder.machines.iter().map(revive).collect::<Result<_, Error>>()?, holder.next_serial))
    };
    images.iter().map(revive_holder).collect()
}

/// Comes after. The old machines are dropped last, once the new ones have taken their groups over.
pub(crate) fn install<W>(scheduler: &Scheduler<W>, revived: RevivedHolders<W>, holders: &mut [&mut dyn Machines<W>]) {
    let old = holders.iter_mut().zip(revived).map(|(holder, (mut machines, next_serial))| {
        machines.iter_mut().for_each(|(machine, place)| machine.join_scheduler(scheduler, *place));
        holder.refill(machines, next_serial)
    });
    drop(Vec::from_iter(old));
}

impl<W> Snapshot<W> {
    /// The scheduler's clocks when it was taken.
    pub fn time(&self) -> Time {
        self.scheduler.time()
    }

    /// [The scheduler's checksum](scheduler::Snapshot::checksum), with the name, id, group, current state and time in
    /// that of each machine. It does not cover owners, blackboards or the fields of states.
    pub fn checksum(&self) -> u64 {
        let add_holder = |sum: Checksum, holder: &HolderImage<W>| {
            holder.machines.iter().fold(sum, |sum, machine| machine.add_to(sum)).add(holder.next_serial)
        };
        self.holders.iter().fold(Checksum::NEW.add(self.scheduler.checksum()), add_holder).finish()
    }
}

impl<W> Clone for Snapshot<W> {
    fn clone(&self) -> Self {
        Self { scheduler: self.scheduler.clone(), holders: self.holders.clone() }
    }
}

impl<W> fmt::Debug for Snapshot<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.holders.iter().flat_map(|holder| &holder.machines).map(|image| &image.name));
        f.debug_struct("Snapshot").field("scheduler", &self.scheduler).field("machines", &names).finish()
    }
}
