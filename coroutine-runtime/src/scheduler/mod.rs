//! The scheduler.
//!
//! ```text
//! CoroutineMgr, Handle     forward to a Scheduler
//! start, control, frame    its calls: start and stop, passes
//! group, event, mail       more of its calls, as is fast_forward
//! topic, owners, hook      what an engine's plugin needs
//! claim, guard, machines   who holds an id, and whether it is still theirs
//! snapshot, image, shrink  copy it, turn it into plain data for a save, or rebuild it smaller
//! turns, run, cleanups     resume a coroutine, and deal with what comes of that
//!   ├─ channels, mailboxes the events and the mail, by type
//!   ├─ pool                the states, by type; the only part that is compiled for each script
//!   └─ table               ids, order, waits and waiters, as plain data
//! ```

// rustdoc lists the methods of `Scheduler` in the order of their modules. The blank lines keep rustfmt from sorting
// those that a newcomer needs first.
mod builder;

mod start;

mod frame;

mod control;

mod group;
mod guard;

pub(crate) mod event;
pub(crate) mod mail;
pub(crate) mod snapshot;

mod fast_forward;
mod handle;
mod inspect;
mod shrink;

mod by_type;
pub(crate) mod channels;
pub(crate) mod checksum;
pub(crate) mod claim;
mod cleanups;
mod error;
mod failed_run;
mod failure;
pub(crate) mod hook;
mod host;
pub(crate) mod id;
#[cfg(feature = "serde")]
pub(crate) mod image;
pub(crate) mod join;
#[cfg(feature = "fsm")]
mod machines;
pub(crate) mod mailboxes;
#[cfg(feature = "std")]
mod manager;
mod on_demand;
#[cfg(feature = "serde")]
mod own_saves;
mod owners;
pub(crate) mod pool;
mod run;
pub(crate) mod script;
mod table;
pub(crate) mod topic;
mod turns;

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, OnceCell, Ref, RefCell, RefMut};
use core::fmt;
use core::num::NonZeroU32;

pub use builder::SchedulerBuilder;
pub use claim::Claim;
pub use error::Error;
pub use event::{NextEvent, next_event};
pub use failure::Failure;
pub use fast_forward::FastForward;
pub use guard::GroupGuard;
pub use handle::Handle;
pub use id::{CoroutineId, Group, Order, Outcome, Status};
pub use inspect::{CoroutineReport, Inspection};
pub use mail::{Receive, Recipient, receive};
#[cfg(feature = "std")]
pub use manager::CoroutineMgr;
pub use script::{Script, ScriptOutput};
pub use snapshot::Snapshot;
#[cfg(feature = "fsm")]
pub(crate) use {
    failure::Cause,
    machines::{Lease, Tenants, Transition},
    script::Conclude,
};

use self::channels::Channels;
use self::claim::Holders;
use self::cleanups::CleanupProgress;
use self::failure::Failures;
use self::hook::Hook;
use self::mailboxes::Mailboxes;
use self::pool::Pools;
use self::table::{SharedTable, Table};
use crate::protocol::{Context, Owned, WorldKind};

/// Runs coroutines, and lends them the world `W`.
///
/// Its methods take `&self`, and all but those that tick, snapshot or restore may be called from inside a coroutine
/// or a destructor. A frame costs what runs in it, however many coroutines sleep.
///
/// Dropping it stops every coroutine and runs no `finally` cleanup: [`shutdown`](Self::shutdown) does.
///
/// In its methods, `K::World<'_>` is `W`, unless the world borrows: see [`borrowing!`](crate::borrowing).
///
/// ```
/// use coroutine_runtime::{self as co, Scheduler, Status, Wait};
///
/// #[co::coroutine]
/// fn open_door(#[world] open: &mut bool) {
///     yield_!(Wait::Secs(1.0));
///     *open = true;
/// }
///
/// let (sched, mut open) = (Scheduler::new(), false);
/// let id = sched.execute_once(open_door(), &mut open);
/// sched.tick(0.5, &mut open);
/// assert_eq!((open, sched.status(id)), (false, Some(Status::Running)));
/// sched.tick(0.5, &mut open);
/// assert_eq!((open, sched.status(id)), (true, None));
/// ```
pub struct Scheduler<W: 'static = (), K: WorldKind<W> = Owned> {
    core: Rc<Core<W, K>>,
}

/// Owned by the scheduler alone, except while a call through a [`Handle`] lasts.
struct Core<W: 'static, K: WorldKind<W>> {
    shared: Shared,
    /// Only a shrink borrows it for writing.
    pools: RefCell<Pools<W, K>>,
    failures: Failures,
    hook: OnceCell<Box<dyn Hook<W, K>>>,
    holders: Holders,
    require_clone: bool,
    mailbox_limit: Cell<usize>,
    max_instant_yields: Cell<Option<NonZeroU32>>,
    /// How many calls that may run the user's code are on the stack.
    calls: Cell<u32>,
    /// How many starts are on the stack.
    starts: Cell<u32>,
    /// `starts` has reached its limit, and has not been back to zero since.
    runaway: Cell<bool>,
    cleanups: CleanupProgress,
    /// Spare buffers, for calls that work through a list of coroutines and may nest. Each item is a serial number and
    /// an id.
    scratch_lists: RefCell<Vec<Vec<(u64, u64)>>>,
}

/// What waits on ids, events and mail can reach without knowing the world.
struct Shared {
    table: SharedTable,
    channels: Channels,
    mailboxes: Mailboxes,
    /// During a fast-forward, the number of the first event that the pass being played does not deliver.
    forward_horizon: Cell<Option<u64>>,
    #[cfg(feature = "fsm")]
    tenants: Rc<Tenants>,
}

impl Shared {
    fn of<'a>(cx: &Context<'a>) -> Option<&'a Self> {
        cx.host?.shared().downcast_ref()
    }
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    #[inline(always)]
    fn table(&self) -> Ref<'_, Table> {
        self.core.shared.table.read()
    }

    /// Must be released before any of the user's code runs.
    #[inline(always)]
    fn table_mut(&self) -> RefMut<'_, Table> {
        self.core.shared.table.write()
    }

    #[inline(always)]
    pub(crate) fn pools(&self) -> Ref<'_, Pools<W, K>> {
        self.core.pools.borrow()
    }

    /// Panics if the bookkeeping contradicts itself. It is for this crate's own tests, and may go in any release.
    #[doc(hidden)]
    pub fn __check_invariants(&self) {
        self.table().check_invariants();
    }

    /// Whether the scheduler is running any of the user's code.
    #[inline]
    pub(crate) fn is_busy(&self) -> bool {
        self.core.calls.get() > 0
    }

    /// Wraps each public call that may run the user's code, so that the outermost can raise unhandled failures.
    #[inline(always)]
    pub(crate) fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        let nesting = Nesting::new(&self.core.calls);
        let result = work();
        drop(nesting);
        if !self.is_busy() {
            self.core.failures.raise();
        }
        result
    }

    /// Runs `work` to its end, and only then raises the failures that no handler took meanwhile.
    #[cfg(feature = "fsm")]
    pub(crate) fn hold_failures<T>(&self, work: impl FnOnce() -> T) -> T {
        let hold = Nesting::new(&self.core.failures.holds);
        let result = work();
        drop(hold);
        self.enter(|| result)
    }
}

/// Adds one to a counter until it is dropped.
pub(crate) struct Nesting<'a>(&'a Cell<u32>);

impl<'a> Nesting<'a> {
    #[inline]
    pub(crate) fn new(depth: &'a Cell<u32>) -> Self {
        depth.set(depth.get() + 1);
        Self(depth)
    }
}

impl Drop for Nesting<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

/// Runs a closure when it is dropped. Without `std`, a panic in the user's code passes through the scheduler.
struct OnExit<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnExit<F> {
    #[inline]
    fn drop(&mut self) {
        self.0();
    }
}

impl<W, K: WorldKind<W>> fmt::Debug for Scheduler<W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scheduler").field("len", &self.len()).field("time", &self.time()).finish_non_exhaustive()
    }
}

impl<W, K: WorldKind<W>> Drop for Core<W, K> {
    /// Drops the runs in start order, as `stop_all` would.
    fn drop(&mut self) {
        let (table, pools) = (self.shared.table.read(), self.pools.borrow());
        for run in table.in_start_order().into_iter().filter_map(|slot| table.run_of(slot)) {
            let pool = pools.get(run.pool);
            self.failures.catch_panic("drop", || _ = pool.halt(run.cell));
            self.failures.catch_panic("drop", || pool.cells().release(run.cell));
        }
        drop(table);
        self.shared.mailboxes.empty(None, &self.failures);
        self.failures.raise();
    }
}
