//! Copying a whole scheduler, and going back to the copy.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use super::channels::ChannelCopy;
use super::mailboxes::QueuesCopy;
use super::pool::PoolCopy;
use super::table::Table;
use super::{Error, OnExit, Order, Scheduler};
use crate::protocol::{Owned, WorldKind};
use crate::time::{Clock, Time};

/// How often a restore drops what the destructors of the round before have started or emitted.
const MAX_DROP_ROUNDS: u32 = 64;

/// A whole scheduler at one moment, made by [`Scheduler::snapshot`]. It can be restored any number of times.
///
/// It holds the coroutines, the clocks, what each wait has left, pauses, groups, the order, waiters, pending events,
/// mail and the state of the ids. So the same inputs after a restore give the same future and the same new ids. The
/// world is the game's to copy.
///
/// The default snapshot is that of a new scheduler.
///
/// ```
/// use coroutine_runtime::{Scheduler, Status, Wait};
///
/// let sched = Scheduler::new();
/// let id = sched.execute_once(Wait::Secs(1.0), &mut ());
/// let snapshot = sched.snapshot()?;
/// sched.tick(1.0, &mut ());
/// assert_eq!(sched.status(id), None);
/// sched.restore(&snapshot)?;
/// assert_eq!(sched.status(id), Some(Status::Running));
/// # Ok::<(), coroutine_runtime::Error>(())
/// ```
pub struct Snapshot<W: 'static = (), K: WorldKind<W> = Owned> {
    table: Table,
    pools: Vec<PoolCopy<W, K>>,
    channels: Vec<Option<Box<dyn ChannelCopy>>>,
    mailboxes: Vec<Option<Box<dyn QueuesCopy>>>,
    #[cfg(feature = "fsm")]
    results: Vec<Option<super::group_result::GroupResult>>,
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Copies every coroutine and all that the scheduler knows of them.
    ///
    /// # Errors
    ///
    /// If a coroutine lacks the `clone` option, or if this is called from inside one.
    pub fn snapshot(&self) -> Result<Snapshot<W, K>, Error> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot)?;
        Ok(snapshot)
    }

    /// Like [`snapshot`](Self::snapshot), but overwrites an old one and reuses its buffers.
    ///
    /// # Errors
    ///
    /// As `snapshot`. The old snapshot is then untouched.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<W, K>) -> Result<(), Error> {
        if self.is_busy() {
            return Err(Error::Busy);
        }
        let core = &*self.core;
        let check = || core.pools.blocked_by().map(Error::NotCloneable).map_or(Ok(()), Err);
        check()?;
        self.enter(|| {
            // The old copies go first, since their destructors may call the scheduler.
            snapshot.clear();
            check()?;
            core.pools.capture(&mut snapshot.pools);
            core.shared.channels.capture(&mut snapshot.channels);
            core.shared.mailboxes.capture(&mut snapshot.mailboxes);
            #[cfg(feature = "fsm")]
            core.shared.results.capture(&mut snapshot.results);
            // Last, so that a `clone` which panics leaves a snapshot with no coroutines and not a torn one.
            snapshot.table.clone_from(&self.table());
            Ok(())
        })
    }

    /// Goes back to `snapshot`, which may come from another scheduler with the same tag.
    ///
    /// The present coroutines are dropped, and no `finally` cleanup runs. Their destructors find the scheduler empty,
    /// and whatever they start is discarded. The failure handler stays as it is.
    ///
    /// # Errors
    ///
    /// If the tags differ, or if this is called from inside a coroutine.
    pub fn restore(&self, snapshot: &Snapshot<W, K>) -> Result<(), Error> {
        let tag = self.table().tag();
        if snapshot.table.tag() != tag {
            return Err(Error::WrongTag { snapshot: snapshot.table.tag(), scheduler: tag });
        }
        self.replace_contents(|| {
            let (pools, shared) = (&self.core.pools, &self.core.shared);
            let mut renumbered = false;
            for (old_index, copy) in (0..).zip(&snapshot.pools) {
                let index = copy.index_in(pools);
                copy.restore(pools, index);
                renumbered |= index != old_index;
            }
            // A `Clone` may have emitted one.
            shared.channels.drop_pending(&self.core.failures);
            snapshot.channels.iter().flatten().for_each(|copy| copy.restore(&shared.channels));
            // If a `Clone` panics, the mail so far must not reach the next coroutines in those slots.
            let undo = OnExit(|| shared.mailboxes.empty(None, &self.core.failures));
            snapshot.mailboxes.iter().flatten().for_each(|copy| copy.restore(&shared.mailboxes));
            core::mem::forget(undo);
            #[cfg(feature = "fsm")]
            shared.results.restore(&snapshot.results);
            let mut table = self.table_mut();
            table.clone_from(&snapshot.table);
            if renumbered {
                table.renumber_pools(&Vec::from_iter(snapshot.pools.iter().map(|copy| copy.index_in(pools))));
            }
        })
    }

    /// Drops every coroutine, event and value in a mailbox with no cleanup, and then has `fill` refill the scheduler.
    pub(super) fn replace_contents(&self, fill: impl FnOnce()) -> Result<(), Error> {
        if self.is_busy() {
            return Err(Error::Busy);
        }
        let core = &*self.core;
        self.enter(|| {
            // A destructor may start a coroutine or emit an event, which then has to go too.
            for _ in 0..MAX_DROP_ROUNDS {
                self.table_mut().clear();
                core.pools.drop_contents(&core.failures);
                core.shared.channels.drop_pending(&core.failures);
                core.shared.mailboxes.empty(None, &core.failures);
                let table = self.table();
                if table.slots() == 0 && !table.has_pending_events() {
                    break;
                }
            }
            self.table_mut().clear();
            core.pools.reset();
            #[cfg(feature = "fsm")]
            core.shared.results.restore(&[]);
            core.claims.borrow_mut().restores += 1;
            fill();
            core.cleanups.note_pending();
        });
        Ok(())
    }
}

impl<W, K: WorldKind<W>> Snapshot<W, K> {
    /// The clocks when it was taken.
    pub fn time(&self) -> Time {
        self.table.clock().time
    }

    fn clear(&mut self) {
        self.table.clear();
        self.pools.iter_mut().for_each(PoolCopy::clear);
        self.channels.iter_mut().flatten().for_each(|copy| copy.clear());
        self.mailboxes.iter_mut().flatten().for_each(|copy| copy.clear());
        #[cfg(feature = "fsm")]
        self.results.clear();
    }
}

impl<W, K: WorldKind<W>> Default for Snapshot<W, K> {
    fn default() -> Self {
        Self {
            table: Table::new(0, Order::default(), Clock::new()),
            pools: Vec::new(),
            channels: Vec::new(),
            mailboxes: Vec::new(),
            #[cfg(feature = "fsm")]
            results: Vec::new(),
        }
    }
}

impl<W, K: WorldKind<W>> fmt::Debug for Snapshot<W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("len", &self.table.len()).field("time", &self.time()).finish_non_exhaustive()
    }
}
