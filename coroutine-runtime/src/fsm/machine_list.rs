//! Which machines a manager has, in the order of creation, and where each lies.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::TypeId;

use super::machine_pool::{AnyMachinePool, MachinePool};
use super::{Error, Fsm};

/// Hooks call back into the manager, so this is never borrowed while one runs.
pub(super) struct MachineList<W> {
    /// Sorted by serial. Those of disposed machines stay until a sweep.
    entries: Vec<Entry>,
    disposed: usize,
    /// One for each type of owner.
    owners: Vec<Owner<W>>,
    /// By serial, the name of each machine that has not been disposed of.
    names: BTreeMap<u64, Rc<str>>,
    next_serial: u64,
}

struct Owner<W> {
    type_id: TypeId,
    pool: Rc<dyn AnyMachinePool<W>>,
    /// The serials of its live machines.
    by_name: BTreeMap<Rc<str>, u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) serial: u64,
    pub(super) cell: u32,
    pub(super) pool: u16,
    pub(super) life: Life,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Life {
    Live,
    /// No id or name finds it, but its last hooks have yet to run.
    Retired,
    /// It has left its cell, which may hold another machine by now.
    Disposed,
}

impl<W> MachineList<W> {
    pub(super) fn new() -> Self {
        Self { entries: Vec::new(), disposed: 0, owners: Vec::new(), names: BTreeMap::new(), next_serial: 0 }
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    #[inline]
    pub(super) fn entry(&self, index: usize) -> Entry {
        self.entries[index]
    }

    fn index_of(&self, serial: u64) -> Option<usize> {
        self.entries.binary_search_by_key(&serial, |entry| entry.serial).ok()
    }

    /// The entry of a machine that has not been disposed of.
    pub(super) fn find(&self, serial: u64) -> Option<Entry> {
        Some(self.entries[self.index_of(serial)?]).filter(|entry| entry.life != Life::Disposed)
    }

    /// Whether an entry is live, and its owner is an `O`.
    pub(super) fn is_live<O: 'static>(&self, entry: &Entry) -> bool {
        entry.life == Life::Live && self.owners[usize::from(entry.pool)].type_id == TypeId::of::<O>()
    }

    pub(super) fn find_by_name<O: 'static>(&self, name: &str) -> Option<u64> {
        self.owners.iter().find(|owner| owner.type_id == TypeId::of::<O>())?.by_name.get(name).copied()
    }

    /// How many are live.
    pub(super) fn len(&self) -> usize {
        self.owners.iter().map(|owner| owner.by_name.len()).sum()
    }

    pub(super) fn name(&self, entry: Entry) -> &str {
        &self.names[&entry.serial]
    }

    #[cold]
    pub(super) fn busy(&self, entry: Entry) -> Error {
        Error::Busy { machine: self.name(entry).into() }
    }

    pub(super) fn pool(&self, entry: Entry) -> Rc<dyn AnyMachinePool<W>> {
        self.owners[usize::from(entry.pool)].pool.clone()
    }

    /// Releases the id and the name of a machine, unless that has been done.
    pub(super) fn retire(&mut self, serial: u64) {
        if let Some(entry) = self.index_of(serial).map(|index| &mut self.entries[index])
            && entry.life == Life::Live
        {
            entry.life = Life::Retired;
            self.owners[usize::from(entry.pool)].by_name.remove(&self.names[&serial]);
        }
    }

    pub(super) fn mark_disposed(&mut self, serial: u64) {
        let index = self.index_of(serial).expect("only disposed entries are swept");
        self.entries[index].life = Life::Disposed;
        self.disposed += 1;
        self.names.remove(&serial);
    }

    /// Drops the entries of disposed machines once they are a quarter of all, so that each costs constant time.
    pub(super) fn sweep(&mut self) {
        if self.disposed * 4 > self.entries.len() {
            self.entries.retain(|entry| entry.life != Life::Disposed);
            self.disposed = 0;
        }
    }
}

impl<W: 'static> MachineList<W> {
    /// Returns the machine's serial.
    pub(super) fn insert<O: 'static>(&mut self, machine: Fsm<W, O>) -> u64 {
        let type_id = TypeId::of::<O>();
        let index = self.owners.iter().position(|owner| owner.type_id == type_id).unwrap_or_else(|| {
            self.owners.push(Owner { type_id, pool: Rc::new(MachinePool::<W, O>::new()), by_name: BTreeMap::new() });
            self.owners.len() - 1
        });
        let (owner, serial, name) = (&mut self.owners[index], self.next_serial, Rc::<str>::from(machine.name()));
        self.next_serial += 1;
        owner.by_name.insert(name.clone(), serial);
        self.names.insert(serial, name);
        let pool = index.try_into().expect("a manager has at most 65,536 types of owner");
        self.entries.push(Entry { serial, cell: downcast(&*owner.pool).insert(machine), pool, life: Life::Live });
        serial
    }
}

pub(super) fn downcast<W: 'static, O: 'static>(pool: &dyn AnyMachinePool<W>) -> &MachinePool<W, O> {
    pool.as_any().downcast_ref().expect("a pool is filed under its type of owner")
}
