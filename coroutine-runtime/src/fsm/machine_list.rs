//! Which machines a manager has, in the order of creation, and where each lies.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::cell::{Cell, Ref, RefCell};
use core::ops::Range;

use super::context::FsmCore;
use super::machine_pool::{AnyMachinePool, MachinePool};
use super::{Error, Fsm};
use crate::generated::rarely;

/// Hooks call back into the manager, so the list is never borrowed while one runs.
pub struct SharedList<W> {
    list: RefCell<MachineList<W>>,
    /// How many entries are [`Life::Retired`]. While none is, an update need not look at the list.
    retired: Cell<usize>,
}

pub(super) struct MachineList<W> {
    /// Sorted by serial. Those of disposed machines stay until a sweep.
    entries: Vec<Entry>,
    disposed: usize,
    /// The same entries, in as few stretches as can be.
    stretches: Vec<Stretch>,
    /// One for each type of owner.
    owners: Vec<Owner<W>>,
    next_serial: u64,
}

struct Owner<W> {
    type_id: TypeId,
    pool: Rc<dyn AnyMachinePool<W>>,
    /// The serials of its live machines.
    by_name: BTreeMap<Rc<str>, u64>,
}

pub(super) struct Entry {
    pub(super) serial: u64,
    pub(super) name: Rc<str>,
    pub(super) cell: u32,
    pool: usize,
    life: Life,
}

#[derive(Clone, Copy, PartialEq)]
enum Life {
    Live,
    /// No id or name finds it, but its last hooks have yet to run.
    Retired,
    /// Its cell is empty.
    Disposed,
}

/// Entries whose machines lie next to each other in memory.
pub(super) struct Stretch {
    pub(super) entries: Range<usize>,
    pub(super) first_cell: u32,
}

impl<W> MachineList<W> {
    /// The live entries, in order.
    pub(super) fn live(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.life == Life::Live)
    }

    /// How many are live.
    pub(super) fn len(&self) -> usize {
        self.owners.iter().map(|owner| owner.by_name.len()).sum()
    }

    /// The serials of the entries, whatever has become of them.
    pub(super) fn serials(&self) -> Vec<u64> {
        self.entries.iter().map(|entry| entry.serial).collect()
    }

    /// How many entries there are, whatever has become of them.
    pub(super) fn end(&self) -> usize {
        self.entries.len()
    }

    fn index_of(&self, serial: u64) -> Option<usize> {
        self.entries.binary_search_by_key(&serial, |entry| entry.serial).ok()
    }

    pub(super) fn is_owned_by<O: 'static>(&self, entry: &Entry) -> bool {
        self.owners[entry.pool].type_id == TypeId::of::<O>()
    }

    /// The entry of a live machine whose owner is an `O`.
    pub(super) fn find<O: 'static>(&self, serial: u64) -> Option<&Entry> {
        Some(&self.entries[self.index_of(serial)?])
            .filter(|entry| entry.life == Life::Live && self.is_owned_by::<O>(entry))
    }

    pub(super) fn find_by_name<O: 'static>(&self, name: &str) -> Option<u64> {
        self.owners.iter().find(|owner| owner.type_id == TypeId::of::<O>())?.by_name.get(name).copied()
    }

    pub(super) fn pool(&self, entry: &Entry) -> Rc<dyn AnyMachinePool<W>> {
        self.owners[entry.pool].pool.clone()
    }

    /// The stretch at `index` and its pool, with no entry from `end` on.
    pub(super) fn stretch(&self, index: usize, end: usize) -> Option<(Stretch, Rc<dyn AnyMachinePool<W>>)> {
        let Stretch { entries, first_cell } = self.stretches.get(index).filter(|each| each.entries.start < end)?;
        let stretch = Stretch { entries: entries.start..entries.end.min(end), first_cell: *first_cell };
        Some((stretch, self.pool(&self.entries[entries.start])))
    }

    /// Adds the entry at `index` to the stretches, which hold all those before it.
    fn extend_stretches(&mut self, index: usize) {
        let entry = &self.entries[index];
        let follows = |last: &Entry| last.pool == entry.pool && last.cell + 1 == entry.cell;
        match self.stretches.last_mut().filter(|_| self.entries[..index].last().is_some_and(follows)) {
            Some(stretch) => stretch.entries.end += 1,
            None => self.stretches.push(Stretch { entries: index..index + 1, first_cell: entry.cell }),
        }
    }
}

impl<W> SharedList<W> {
    pub(super) fn new() -> Self {
        let (entries, stretches, owners) = Default::default();
        let list = MachineList { entries, disposed: 0, stretches, owners, next_serial: 0 };
        Self { list: RefCell::new(list), retired: Cell::new(0) }
    }

    pub(super) fn read(&self) -> Ref<'_, MachineList<W>> {
        self.list.borrow()
    }

    #[inline(always)]
    pub(super) fn is_retired(&self, index: impl Fn() -> usize) -> bool {
        if self.retired.get() == 0 {
            return false;
        }
        rarely();
        self.life_at(index()) == Life::Retired
    }

    #[inline(never)]
    fn life_at(&self, index: usize) -> Life {
        self.read().entries[index].life
    }

    #[cold]
    pub(super) fn busy(&self, index: usize) -> Error {
        Error::Busy { machine: (*self.read().entries[index].name).into() }
    }

    /// Releases the id and the name of a machine, and drops it unless it is in use. Given a world, it destroys the
    /// machine first.
    pub(super) fn dispose(&self, serial: u64, world: Option<&mut W>) -> Result<(), Error> {
        let index = self.read().index_of(serial);
        index.map_or(Ok(()), |index| self.dispose_at(index, world))
    }

    #[inline(never)]
    pub(super) fn dispose_at(&self, index: usize, world: Option<&mut W>) -> Result<(), Error> {
        let mut list = self.list.borrow_mut();
        let MachineList { entries, owners, .. } = &mut *list;
        let entry = &mut entries[index];
        let owner = &mut owners[entry.pool];
        match entry.life {
            Life::Disposed => return Ok(()),
            Life::Retired => {}
            Life::Live => {
                entry.life = Life::Retired;
                owner.by_name.remove(&entry.name);
                self.retired.set(self.retired.get() + 1);
            }
        }
        let (pool, cell) = (owner.pool.clone(), entry.cell);
        drop(list);
        pool.dispose(self, index, cell, world)
    }

    /// For a retired machine that has left its cell.
    pub(super) fn mark_disposed(&self, index: usize) {
        let mut list = self.list.borrow_mut();
        list.entries[index].life = Life::Disposed;
        list.disposed += 1;
        self.retired.set(self.retired.get() - 1);
    }

    /// Closes the gaps that disposed machines have left, once they are a quarter of all, so that each costs constant
    /// time. No machine may be in use.
    pub(super) fn sweep(&self) {
        let list = &mut *self.list.borrow_mut();
        if list.disposed * 4 > list.entries.len() {
            list.owners.iter().for_each(|owner| owner.pool.rewind());
            list.stretches.clear();
            list.disposed = 0;
            list.entries.retain(|entry| entry.life != Life::Disposed);
            for index in 0..list.entries.len() {
                let entry = &mut list.entries[index];
                entry.cell = list.owners[entry.pool].pool.keep(entry.cell);
                list.extend_stretches(index);
            }
        }
    }
}

/// Is given an `Fsm`, its core, its serial and whether it is retired.
type Visitor<'a, W> = dyn FnMut(&dyn Any, &FsmCore<W>, u64, bool) -> Result<(), Error> + 'a;

impl<W: 'static> SharedList<W> {
    /// Shows each machine that is not disposed of, and returns the next serial. None may be in use.
    pub(super) fn visit(&self, each: &mut Visitor<'_, W>) -> Result<u64, Error> {
        let list = self.read();
        for entry in list.entries.iter().filter(|entry| entry.life != Life::Disposed) {
            let mut each = |machine: &_, core: &_| each(machine, core, entry.serial, entry.life == Life::Retired);
            list.pool(entry).show(entry.cell, &mut each)?;
        }
        Ok(list.next_serial)
    }

    /// Sets the serial of the next machine, which is above those of the others.
    pub(super) fn skip_to(&self, serial: u64) {
        self.list.borrow_mut().next_serial = serial;
    }

    pub(super) fn swap(&self, other: &Self) {
        self.list.swap(&other.list);
        self.retired.swap(&other.retired);
    }

    /// Returns the machine's serial.
    pub(super) fn insert<O: 'static>(&self, machine: Fsm<W, O>, is_retired: bool) -> u64 {
        let (list, type_id) = (&mut *self.list.borrow_mut(), TypeId::of::<O>());
        let pool = list.owners.iter().position(|owner| owner.type_id == type_id).unwrap_or_else(|| {
            list.owners.push(Owner { type_id, pool: Rc::new(MachinePool::<W, O>::new()), by_name: BTreeMap::new() });
            list.owners.len() - 1
        });
        let (owner, serial, name) = (&mut list.owners[pool], list.next_serial, Rc::<str>::from(machine.name()));
        owner.by_name.extend((!is_retired).then(|| (name.clone(), serial)));
        self.retired.set(self.retired.get() + usize::from(is_retired));
        let cell = downcast(&*owner.pool).insert(machine);
        list.next_serial += 1;
        list.entries.push(Entry {
            serial,
            name,
            cell,
            pool,
            life: if is_retired { Life::Retired } else { Life::Live },
        });
        list.extend_stretches(list.entries.len() - 1);
        serial
    }
}

impl<W> Drop for SharedList<W> {
    /// Drops the machines in the order of creation.
    fn drop(&mut self) {
        // With no world, no hook runs that could fail.
        (0..self.list.get_mut().end()).for_each(|index| _ = self.dispose_at(index, None));
    }
}

pub(super) fn downcast<W: 'static, O: 'static>(pool: &dyn AnyMachinePool<W>) -> &MachinePool<W, O> {
    pool.as_any().downcast_ref().expect("a pool is filed under its type of owner")
}
