//! Making a scheduler, and the settings that it is made with.

use alloc::rc::Rc;
use core::cell::{Cell, OnceCell, RefCell};
use core::fmt;
use core::marker::PhantomData;

use super::channels::Channels;
use super::claim::Holders;
use super::cleanups::CleanupProgress;
use super::failure::Failures;
use super::mailboxes::Mailboxes;
use super::pool::Pools;
use super::table::{SharedTable, Table};
use super::{Core, Order, Scheduler, Shared, mail};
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
    mailbox_limit: usize,
    max_instant_yields: Option<u32>,
    world: PhantomData<fn(&mut W, K)>,
}

// `new` and `default` fix `K`, as `HashMap::new` fixes its hasher. Otherwise `W` could not be inferred from a `tick`.
/// # Making a scheduler
impl<W> Scheduler<W> {
    /// A scheduler with the default settings.
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// Begins a scheduler with settings other than the default.
    pub fn builder() -> SchedulerBuilder<W> {
        SchedulerBuilder::new()
    }
}

impl<W, F> Scheduler<W, Borrowing<F>>
where
    Borrowing<F>: WorldKind<W>,
{
    /// Like [`new`](Scheduler::new), for a world that borrows. See [`borrowing!`](crate::borrowing).
    pub fn borrowing() -> Self {
        Self::borrowing_builder().build()
    }

    /// Like [`builder`](Scheduler::builder), for a world that borrows. See [`borrowing!`](crate::borrowing).
    pub fn borrowing_builder() -> SchedulerBuilder<W, Borrowing<F>> {
        SchedulerBuilder::new()
    }
}

impl<W> Default for Scheduler<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W, K: WorldKind<W>> SchedulerBuilder<W, K> {
    fn new() -> Self {
        Self {
            order: Order::default(),
            tag: 0,
            require_clone: false,
            mailbox_limit: mail::DEFAULT_LIMIT,
            max_instant_yields: None,
            world: PhantomData,
        }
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

    /// Sets how many values each mailbox holds before [`send`](Scheduler::send) refuses. The default is 1,024.
    pub fn mailbox_limit(self, mailbox_limit: usize) -> Self {
        Self { mailbox_limit, ..self }
    }

    /// Fails a coroutine after `limit` yields in one turn that all end at once, as in a loop around a child that
    /// returns without waiting. Such a loop would otherwise freeze the game.
    ///
    /// By default there is no limit. A debug build then prints once which function and line is spinning, and goes on.
    ///
    /// ```
    /// use coroutine_runtime::{self as co, Scheduler, Status};
    ///
    /// #[co::coroutine]
    /// fn follow(steps: u32) {
    ///     for _ in 0..steps {
    ///         yield_!();
    ///     }
    /// }
    ///
    /// #[co::coroutine]
    /// fn patrol(steps: u32) {
    ///     loop {
    ///         yield_!(follow(steps));
    ///     }
    /// }
    ///
    /// let sched = Scheduler::builder().max_instant_yields(10_000).build();
    /// sched.on_failure(|failure| eprintln!("{failure}"));
    /// let id = sched.register(patrol(0), true, &mut ());
    /// assert_eq!(sched.status(id), Some(Status::Failed));
    /// ```
    pub fn max_instant_yields(self, limit: u32) -> Self {
        Self { max_instant_yields: Some(limit), ..self }
    }

    /// Makes the scheduler.
    pub fn build(self) -> Scheduler<W, K> {
        // All that allocates comes first. An unwind then has no half-built core to drop, and needs no code for that.
        #[cfg(feature = "fsm")]
        let tenants = Rc::default();
        let shared = || Shared {
            table: SharedTable::new(Table::new(self.tag, self.order, Clock::new())),
            channels: Channels::default(),
            mailboxes: Mailboxes::default(),
            forward_horizon: Cell::new(None),
            #[cfg(feature = "fsm")]
            tenants,
        };
        let core = Rc::new_cyclic(|_| Core {
            shared: shared(),
            pools: RefCell::new(Pools::new()),
            failures: Failures::default(),
            hook: OnceCell::new(),
            holders: Holders::new(),
            require_clone: self.require_clone,
            mailbox_limit: Cell::new(self.mailbox_limit),
            max_instant_yields: Cell::new(None),
            calls: Cell::new(0),
            starts: Cell::new(0),
            runaway: Cell::new(false),
            cleanups: CleanupProgress::default(),
            scratch_lists: RefCell::default(),
        });
        let scheduler = Scheduler { core };
        scheduler.set_max_instant_yields(self.max_instant_yields);
        scheduler
    }
}

impl<W, K: WorldKind<W>> fmt::Debug for SchedulerBuilder<W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SchedulerBuilder")
            .field("order", &self.order)
            .field("tag", &self.tag)
            .field("require_clone", &self.require_clone)
            .field("mailbox_limit", &self.mailbox_limit)
            .field("max_instant_yields", &self.max_instant_yields)
            .finish()
    }
}
