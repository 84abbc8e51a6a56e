//! Many machines, updated together.
//!
//! Hooks call back into the manager, so the registry is never borrowed while one runs.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::any::{Any, TypeId, type_name};
use core::cell::{Cell, RefCell};
use core::fmt;

use super::elapsed::Elapsed;
use super::error::Errors;
use super::{Error, Fsm, FsmBuilder, FsmId};

/// Creates, finds, updates and destroys machines that share the world `W`, whatever their owners.
///
/// A machine is known by its owner's type and its name. Every method but `update` may be called from a hook, which
/// reaches the manager by [`Context::manager`](super::Context::manager).
///
/// A clone is another reference to the same machines, for a procedure or the world to keep. A machine that keeps one
/// to its own manager makes a cycle, which [`destroy_all`](Self::destroy_all) breaks.
///
/// ```
/// use coroutine_runtime::fsm::{Context, Fsm, FsmManager, State};
///
/// struct Torch { fuel: f32 }
/// struct Burning;
///
/// impl State<(), Torch> for Burning {
///     fn update(&mut self, cx: &mut Context<(), Torch>) {
///         cx.owner.fuel -= cx.dt();
///         if cx.owner.fuel <= 0.0 {
///             cx.destroy_machine();
///         }
///     }
/// }
///
/// let machines = FsmManager::new();
/// let hall = machines.create(Fsm::builder("hall", Torch { fuel: 2.0 }).state(Burning), &mut ())?;
/// machines.start(hall, &mut ())?;
///
/// machines.update(1.5, 1.5, &mut ())?;
/// assert_eq!(machines.with(hall, |torch| torch.owner().fuel)?, 0.5);
/// machines.update(1.5, 1.5, &mut ())?;
/// assert_eq!(machines.find::<Torch>("hall"), None);
/// # Ok::<(), coroutine_runtime::fsm::Error>(())
/// ```
pub struct FsmManager<W>(Rc<ManagerState<W>>);

struct ManagerState<W> {
    registry: RefCell<MachineList<W>>,
    updating: Cell<bool>,
}

struct MachineList<W> {
    /// Sorted by serial, which is the order of creation. Retired entries stay until a sweep.
    entries: Vec<Rc<ManagedEntry<dyn Managed<W>>>>,
    serials: BTreeMap<TypeId, BTreeMap<Box<str>, u64>>,
    /// How many entries are not retired.
    live: usize,
    next_serial: u64,
}

struct ManagedEntry<M: ?Sized> {
    serial: u64,
    owner: TypeId,
    name: Box<str>,
    /// It has been destroyed, so no id or name finds it. If it was in use then, its last hooks have yet to run.
    retired: Cell<bool>,
    machine: RefCell<M>,
}

/// A machine with its owner's type erased. It is an `Option` so that the owner drops before the sweep.
trait Managed<W>: Any {
    /// Updates the machine, and tells whether it lives on.
    fn advance(&mut self, delta: Elapsed, world: &mut W, errors: &mut Errors) -> bool;

    /// Destroys and drops the machine.
    fn dispose(&mut self, world: &mut W) -> Result<(), Error>;

    fn is_disposed(&self) -> bool;
}

impl<W: 'static, O: 'static> Managed<W> for Option<Fsm<W, O>> {
    fn advance(&mut self, delta: Elapsed, world: &mut W, errors: &mut Errors) -> bool {
        let Some(machine) = self else { return false };
        errors.push_if_err(machine.advance(delta, world));
        !machine.is_destroyed()
    }

    fn dispose(&mut self, world: &mut W) -> Result<(), Error> {
        self.take().map_or(Ok(()), |mut machine| machine.destroy(world))
    }

    fn is_disposed(&self) -> bool {
        self.is_none()
    }
}

impl<W: 'static> FsmManager<W> {
    /// A manager with no machines.
    pub fn new() -> Self {
        let registry = MachineList { entries: Vec::new(), serials: BTreeMap::new(), live: 0, next_serial: 0 };
        Self(Rc::new(ManagerState { registry: RefCell::new(registry), updating: Cell::new(false) }))
    }

    /// Builds a machine and keeps it. It has yet to be [`start`](Self::start)ed.
    ///
    /// Fails as [`FsmBuilder::build`] does, or before any hook runs if the name is taken for this type of owner.
    pub fn create<O: 'static>(&self, mut builder: FsmBuilder<W, O>, world: &mut W) -> Result<FsmId<O>, Error> {
        if self.find::<O>(&builder.name).is_some() {
            return Err(Error::DuplicateName { machine: builder.name, owner: type_name::<O>() });
        }
        builder.manager = WeakManager(Rc::downgrade(&self.0));
        let machine = builder.assemble()?;
        self.sweep();
        // Registered first, so that an `init` cannot take the name.
        let id = self.0.registry.borrow_mut().insert(machine);
        self.with(id, |machine| machine.init(world))??;
        Ok(id)
    }

    /// Enters a machine's first state, as [`Fsm::start`] does.
    pub fn start<O: 'static>(&self, id: FsmId<O>, world: &mut W) -> Result<(), Error> {
        self.with(id, |machine| machine.start(world))?
    }

    /// Lends a machine to `action`. Fails if it has been destroyed, or is already in use.
    pub fn with<O: 'static, R>(&self, id: FsmId<O>, action: impl FnOnce(&mut Fsm<W, O>) -> R) -> Result<R, Error> {
        let entry = self.entry(id).ok_or_else(stale::<O>)?;
        let mut erased = entry.machine.try_borrow_mut().map_err(|_| Error::Busy { machine: (*entry.name).into() })?;
        let slot: &mut Option<Fsm<W, O>> = (&mut *erased as &mut dyn Any).downcast_mut().ok_or_else(stale::<O>)?;
        let machine = slot.as_mut().ok_or_else(stale::<O>)?;
        let result = action(machine);
        if machine.is_destroyed() {
            self.retire(&entry);
            *slot = None;
        }
        Ok(result)
    }

    /// The machine of this name whose owner is an `O`.
    pub fn find<O: 'static>(&self, name: &str) -> Option<FsmId<O>> {
        self.0.registry.borrow().serials.get(&TypeId::of::<O>())?.get(name).copied().map(FsmId::new)
    }

    /// Every machine whose owner is an `O`, in the order of creation.
    pub fn find_all<O: 'static>(&self) -> Vec<FsmId<O>> {
        let registry = self.0.registry.borrow();
        let found = registry.entries.iter().filter(|entry| entry.owner == TypeId::of::<O>() && !entry.retired.get());
        found.map(|entry| FsmId::new(entry.serial)).collect()
    }

    /// Whether this machine still exists.
    pub fn contains<O: 'static>(&self, id: FsmId<O>) -> bool {
        self.entry(id).is_some()
    }

    /// How many machines there are, started or not.
    pub fn len(&self) -> usize {
        self.0.registry.borrow().live
    }

    /// Whether there are no machines.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Updates each running machine, in the order of creation.
    ///
    /// One created meanwhile waits for the next update, and one destroyed meanwhile is skipped. An error in one
    /// machine does not hold up the rest: all are returned at the end.
    ///
    /// # Panics
    ///
    /// If either time is NaN or infinite, or this manager is already updating.
    #[track_caller]
    pub fn update(&self, elapsed: f32, real_elapsed: f32, world: &mut W) -> Result<(), Error> {
        let delta = Elapsed::new(elapsed, real_elapsed);
        assert!(!self.0.updating.replace(true), "`FsmManager::update` was called from inside its own update");
        let updating = ClearOnDrop(&self.0.updating);
        let mut errors = Errors::default();
        let count = self.0.registry.borrow().entries.len();
        for index in 0..count {
            let entry = Rc::clone(&self.0.registry.borrow().entries[index]);
            let Ok(mut machine) = entry.machine.try_borrow_mut() else {
                errors.push(Error::Busy { machine: (*entry.name).into() });
                continue;
            };
            if !entry.retired.get() && !machine.advance(delta, world, &mut errors) {
                self.retire(&entry);
            }
            if entry.retired.get() {
                errors.push_if_err(machine.dispose(world));
            }
        }
        drop(updating);
        self.sweep();
        errors.report()
    }

    /// Destroys a machine, as [`Fsm::destroy`] does, and drops it. Fails if it was already destroyed.
    ///
    /// If the machine is in use, its id and name are released at once. Its last hooks run when the update reaches
    /// or finishes with it.
    pub fn destroy<O: 'static>(&self, id: FsmId<O>, world: &mut W) -> Result<(), Error> {
        self.dispose(&*self.entry(id).ok_or_else(stale::<O>)?, world)
    }

    /// Destroys every machine that exists now, the newest first.
    pub fn destroy_all(&self, world: &mut W) -> Result<(), Error> {
        let entries = self.0.registry.borrow().entries.clone();
        let mut errors = Errors::default();
        for entry in entries.iter().rev() {
            errors.push_if_err(self.dispose(entry, world));
        }
        self.sweep();
        errors.report()
    }

    fn entry<O: 'static>(&self, id: FsmId<O>) -> Option<Rc<ManagedEntry<dyn Managed<W>>>> {
        let entries = &self.0.registry.borrow().entries;
        let entry = &entries[entries.binary_search_by_key(&id.serial, |entry| entry.serial).ok()?];
        (!entry.retired.get() && entry.owner == TypeId::of::<O>()).then(|| Rc::clone(entry))
    }

    fn dispose(&self, entry: &ManagedEntry<dyn Managed<W>>, world: &mut W) -> Result<(), Error> {
        self.retire(entry);
        entry.machine.try_borrow_mut().map_or(Ok(()), |mut machine| machine.dispose(world))
    }

    fn retire(&self, entry: &ManagedEntry<dyn Managed<W>>) {
        if !entry.retired.replace(true) {
            let mut registry = self.0.registry.borrow_mut();
            registry.live -= 1;
            if let Some(names) = registry.serials.get_mut(&entry.owner) {
                names.remove(&entry.name);
            }
        }
    }

    /// Drops the entries of destroyed machines once they are a quarter of all, so that each costs constant time.
    fn sweep(&self) {
        let MachineList { entries, live, .. } = &mut *self.0.registry.borrow_mut();
        if !self.0.updating.get() && (entries.len() - *live) * 4 > entries.len() {
            entries.retain(|entry| !entry.machine.try_borrow().is_ok_and(|machine| machine.is_disposed()));
        }
    }
}

impl<W: 'static> MachineList<W> {
    fn insert<O: 'static>(&mut self, machine: Fsm<W, O>) -> FsmId<O> {
        let (serial, owner, name) = (self.next_serial, TypeId::of::<O>(), Box::<str>::from(machine.name()));
        self.next_serial += 1;
        self.live += 1;
        self.serials.entry(owner).or_default().insert(name.clone(), serial);
        let machine = RefCell::new(Some(machine));
        self.entries.push(Rc::new(ManagedEntry { serial, owner, name, retired: Cell::new(false), machine }));
        FsmId::new(serial)
    }
}

fn stale<O>() -> Error {
    Error::StaleId { owner: type_name::<O>() }
}

/// Lets the manager update again after a hook has panicked.
struct ClearOnDrop<'a>(&'a Cell<bool>);

impl Drop for ClearOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

/// How a machine refers to its manager without keeping it alive.
pub(super) struct WeakManager<W>(Weak<ManagerState<W>>);

impl<W> WeakManager<W> {
    pub(super) fn none() -> Self {
        Self(Weak::new())
    }

    pub(super) fn upgrade(&self) -> Option<FsmManager<W>> {
        self.0.upgrade().map(FsmManager)
    }
}

impl<W> Clone for FsmManager<W> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<W: 'static> Default for FsmManager<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> fmt::Debug for FsmManager<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let registry = self.0.registry.borrow();
        let live = registry.entries.iter().filter(|entry| !entry.retired.get());
        f.debug_list().entries(live.map(|entry| &entry.name)).finish()
    }
}
