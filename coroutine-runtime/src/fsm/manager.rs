//! Many machines, updated together.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::any::type_name;
use core::cell::Cell;
use core::fmt;

use super::elapsed::Elapsed;
use super::error::Errors;
use super::machine_list::{SharedList, downcast};
use super::{Error, Fsm, FsmBuilder, FsmId, MachineReport, StateId};
use crate::scheduler::Nesting;
use crate::time::Seconds;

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
    list: SharedList<W>,
    /// How many calls to `update` and to `with` are on the stack.
    updates: Cell<u32>,
    loans: Cell<u32>,
}

impl<W: 'static> FsmManager<W> {
    /// A manager with no machines.
    pub fn new() -> Self {
        Self(Rc::new(ManagerState { list: SharedList::new(), updates: Cell::new(0), loans: Cell::new(0) }))
    }

    /// Builds a machine and keeps it. It has yet to be [`start`](Self::start)ed.
    ///
    /// Fails as [`FsmBuilder::build`] does, or before any hook runs if the name is taken for this type of owner.
    pub fn create<O: 'static>(&self, mut builder: FsmBuilder<W, O>, world: &mut W) -> Result<FsmId<O>, Error> {
        if self.find::<O>(&builder.name).is_some() {
            return Err(Error::DuplicateName { machine: builder.name, owner: type_name::<O>() });
        }
        builder.manager = self.downgrade();
        let machine = builder.assemble()?;
        self.sweep();
        // Registered first, so that an `init` cannot take the name.
        let id = FsmId::<O>::new(self.0.list.insert(machine, false));
        self.with(id, |machine| machine.init(world))??;
        Ok(id)
    }

    /// Enters a machine's first state, as [`Fsm::start`] does.
    pub fn start<O: 'static>(&self, id: FsmId<O>, world: &mut W) -> Result<(), Error> {
        self.with(id, |machine| machine.start(world))?
    }

    /// Enters the state `state` of a machine, as [`Fsm::start_at_id`] does.
    pub fn start_at_id<O: 'static>(&self, id: FsmId<O>, state: StateId, world: &mut W) -> Result<(), Error> {
        self.with(id, |machine| machine.start_at_id(state, world))?
    }

    /// Lends a machine to `action`. Fails if it has been destroyed, or is already in use.
    pub fn with<O: 'static, R>(&self, id: FsmId<O>, action: impl FnOnce(&mut Fsm<W, O>) -> R) -> Result<R, Error> {
        let list = self.0.list.read();
        let entry = list.find::<O>(id.serial).ok_or_else(stale::<O>)?;
        let pool = list.pool(entry);
        let busy = |_| Error::Busy { machine: (*entry.name).into() };
        let mut cell = downcast(&*pool).cell(entry.cell).try_borrow_mut().map_err(busy)?;
        drop(list);
        let _loan = Nesting::new(&self.0.loans);
        let machine = cell.as_mut().ok_or_else(stale::<O>)?;
        let result = action(machine);
        if machine.is_destroyed() {
            drop(cell);
            self.0.list.dispose(id.serial, None)?;
        }
        Ok(result)
    }

    /// The machine of this name whose owner is an `O`.
    pub fn find<O: 'static>(&self, name: &str) -> Option<FsmId<O>> {
        self.0.list.read().find_by_name::<O>(name).map(FsmId::new)
    }

    /// Every machine whose owner is an `O`, in the order of creation.
    pub fn find_all<O: 'static>(&self) -> Vec<FsmId<O>> {
        let list = self.0.list.read();
        list.live().filter(|entry| list.is_owned_by::<O>(entry)).map(|entry| FsmId::new(entry.serial)).collect()
    }

    /// Every machine, whatever its owner, in the order of creation.
    pub fn list(&self) -> Vec<MachineReport> {
        let list = self.0.list.read();
        list.live().map(|entry| list.pool(entry).report(entry)).collect()
    }

    /// Whether this machine still exists.
    pub fn contains<O: 'static>(&self, id: FsmId<O>) -> bool {
        self.0.list.read().find::<O>(id.serial).is_some()
    }

    /// How many machines there are, started or not.
    pub fn len(&self) -> usize {
        self.0.list.read().len()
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
    pub fn update(&self, elapsed: impl Seconds, real_elapsed: impl Seconds, world: &mut W) -> Result<(), Error> {
        let delta = Elapsed::new(elapsed, real_elapsed);
        assert!(self.0.updates.get() == 0, "`FsmManager::update` was called from inside its own update");
        let updating = Nesting::new(&self.0.updates);
        let (list, mut errors) = (&self.0.list, Errors::default());
        let end = list.read().end();
        for (stretch, pool) in (0..).map_while(|index| list.read().stretch(index, end)) {
            pool.update(list, stretch, &delta, world, &mut errors);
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
        if self.contains(id) { self.0.list.dispose(id.serial, Some(world)) } else { Err(stale::<O>()) }
    }

    /// Destroys every machine that exists now, the newest first.
    pub fn destroy_all(&self, world: &mut W) -> Result<(), Error> {
        let serials = self.0.list.read().serials();
        let mut errors = Errors::default();
        for serial in serials.into_iter().rev() {
            errors.push_if_err(self.0.list.dispose(serial, Some(world)));
        }
        self.sweep();
        errors.report()
    }

    /// A sweep moves machines, so it waits until none is in use.
    fn sweep(&self) {
        if !self.is_in_use() {
            self.0.list.sweep();
        }
    }

    pub(super) fn is_in_use(&self) -> bool {
        self.0.updates.get() + self.0.loans.get() > 0
    }

    pub(super) fn shared_list(&self) -> &SharedList<W> {
        &self.0.list
    }

    pub(super) fn downgrade(&self) -> WeakManager<W> {
        WeakManager(Rc::downgrade(&self.0))
    }
}

fn stale<O>() -> Error {
    Error::StaleId { owner: type_name::<O>() }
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
        f.debug_list().entries(self.0.list.read().live().map(|entry| &entry.name)).finish()
    }
}
