//! Many machines, updated together.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::any::type_name;
use core::cell::{Cell, Ref, RefCell};
use core::fmt;

use super::elapsed::Elapsed;
use super::error::Errors;
use super::machine_list::{Entry, Life, MachineList, downcast};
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
    list: RefCell<MachineList<W>>,
    updating: Cell<bool>,
}

impl<W> ManagerState<W> {
    /// Retires a machine, and drops it unless it is in use. Given a world, it destroys the machine first.
    fn dispose(&self, serial: u64, world: Option<&mut W>) -> Result<(), Error> {
        let mut list = self.list.borrow_mut();
        let Some(entry) = list.find(serial) else { return Ok(()) };
        list.retire(serial);
        let pool = list.pool(entry);
        drop(list);
        pool.dispose(&self.list, entry, world)
    }
}

impl<W> Drop for ManagerState<W> {
    /// Drops the machines in the order of creation.
    fn drop(&mut self) {
        for index in 0..self.list.get_mut().entries().len() {
            let serial = self.list.get_mut().entry(index).serial;
            // With no world, no hook runs that could fail.
            _ = self.dispose(serial, None);
        }
    }
}

impl<W: 'static> FsmManager<W> {
    /// A manager with no machines.
    pub fn new() -> Self {
        Self(Rc::new(ManagerState { list: RefCell::new(MachineList::new()), updating: Cell::new(false) }))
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
        let id = FsmId::<O>::new(self.0.list.borrow_mut().insert(machine));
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
        let pool = self.list().pool(entry);
        let mut cell = downcast(&*pool).cell(entry.cell).try_borrow_mut().map_err(|_| self.list().busy(entry))?;
        let machine = cell.as_mut().ok_or_else(stale::<O>)?;
        let result = action(machine);
        if machine.is_destroyed() {
            drop(cell);
            self.0.dispose(id.serial, None)?;
        }
        Ok(result)
    }

    /// The machine of this name whose owner is an `O`.
    pub fn find<O: 'static>(&self, name: &str) -> Option<FsmId<O>> {
        self.list().find_by_name::<O>(name).map(FsmId::new)
    }

    /// Every machine whose owner is an `O`, in the order of creation.
    pub fn find_all<O: 'static>(&self) -> Vec<FsmId<O>> {
        let list = self.list();
        list.entries().iter().filter(|entry| list.is_live::<O>(entry)).map(|entry| FsmId::new(entry.serial)).collect()
    }

    /// Whether this machine still exists.
    pub fn contains<O: 'static>(&self, id: FsmId<O>) -> bool {
        self.entry(id).is_some()
    }

    /// How many machines there are, started or not.
    pub fn len(&self) -> usize {
        self.list().len()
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
        let (mut next, count) = (0, self.list().entries().len());
        while next < count {
            let pool = self.list().pool(self.list().entry(next));
            next = pool.update(&self.0.list, next..count, delta, world, &mut errors);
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
        self.0.dispose(self.entry(id).ok_or_else(stale::<O>)?.serial, Some(world))
    }

    /// Destroys every machine that exists now, the newest first.
    pub fn destroy_all(&self, world: &mut W) -> Result<(), Error> {
        let entries = self.list().entries().to_vec();
        let mut errors = Errors::default();
        for entry in entries.iter().rev() {
            errors.push_if_err(self.0.dispose(entry.serial, Some(world)));
        }
        self.sweep();
        errors.report()
    }

    fn list(&self) -> Ref<'_, MachineList<W>> {
        self.0.list.borrow()
    }

    fn entry<O: 'static>(&self, id: FsmId<O>) -> Option<Entry> {
        let list = self.list();
        list.find(id.serial).filter(|entry| list.is_live::<O>(entry))
    }

    /// An update walks the entries by index, so none may go meanwhile.
    fn sweep(&self) {
        if !self.0.updating.get() {
            self.0.list.borrow_mut().sweep();
        }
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
        let list = self.0.list.borrow();
        let live = list.entries().iter().filter(|entry| entry.life == Life::Live);
        f.debug_list().entries(live.map(|&entry| list.name(entry))).finish()
    }
}
