//! The settings that are fixed when a scheduler is made.

use alloc::rc::Rc;
use core::cell::{Cell, RefCell};
use core::fmt;
use core::marker::PhantomData;

use super::channels::Channels;
use super::cleanups::CleanupProgress;
use super::failure::Failures;
use super::pool::Pools;
use super::table::{SharedTable, Table};
use super::{Core, Order, Scheduler, Shared};
use crate::protocol::{Borrowing, Owned, WorldKind};
use crate::time::Clock;

/// Makes a [`Scheduler`] with settings other than the default.
///
/// ```
/// use coroutine_runtime::{Order, Scheduler};
///
/// let sched: Scheduler<u32> = Scheduler::builder().order(Order::ByType).tag(1).build();
/// ```
#[must_use = "call `build` to make the scheduler"]
pub struct SchedulerBuilder<W, K: WorldKind<W> = Owned> {
    order: Order,
    tag: u16,
    require_clone: bool,
    world: PhantomData<fn(&mut W, K)>,
}

impl<W> Scheduler<W> {
    /// Begins a scheduler with settings other than the default.
    pub fn builder() -> SchedulerBuilder<W> {
        SchedulerBuilder::new()
    }
}

impl<W, F> Scheduler<W, Borrowing<F>>
where
    Borrowing<F>: WorldKind<W>,
{
    /// Like [`builder`](Scheduler::builder), for a world that borrows. See [`borrowing!`](crate::borrowing).
    pub fn borrowing_builder() -> SchedulerBuilder<W, Borrowing<F>> {
        SchedulerBuilder::new()
    }
}

impl<W, K: WorldKind<W>> SchedulerBuilder<W, K> {
    fn new() -> Self {
        Self { order: Order::default(), tag: 0, require_clone: false, world: PhantomData }
    }

    /// Sets the order within a pass. The default is start order.
    pub fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Sets the tag that its ids and groups carry. Schedulers with different tags reject each other's.
    ///
    /// The default is 0, and `CoroutineMgr` uses `u16::MAX`.
    pub fn tag(self, tag: u16) -> Self {
        Self { tag, ..self }
    }

    /// Refuses a coroutine that lacks the `clone` option as soon as it is handed over, so that no snapshot can fail
    /// for it later. The refusal is a [`Failure`](super::Failure), and nothing of the coroutine runs.
    pub fn require_clone(self, require_clone: bool) -> Self {
        Self { require_clone, ..self }
    }

    /// Makes the scheduler.
    pub fn build(self) -> Scheduler<W, K> {
        let shared = Shared {
            table: SharedTable::new(Table::new(self.tag, self.order, Clock::new())),
            channels: Channels::default(),
            #[cfg(feature = "fsm")]
            results: Default::default(),
        };
        let core = Core {
            shared,
            pools: Pools::new(),
            failures: Failures::default(),
            claims: RefCell::default(),
            require_clone: self.require_clone,
            calls: Cell::new(0),
            starts: Cell::new(0),
            runaway: Cell::new(false),
            cleanups: CleanupProgress::default(),
            scratch_lists: RefCell::default(),
        };
        Scheduler { core: Rc::new(core) }
    }
}

impl<W, K: WorldKind<W>> fmt::Debug for SchedulerBuilder<W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SchedulerBuilder")
            .field("order", &self.order)
            .field("tag", &self.tag)
            .field("require_clone", &self.require_clone)
            .finish()
    }
}
