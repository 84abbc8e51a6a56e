//! Copying a whole scheduler, and going back to the copy.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use super::channels::ChannelCopy;
use super::claim::Epoch;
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
/// A clone shares the copies, and costs no more than that of an `Arc`. The default snapshot is that of a new scheduler.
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
pub struct Snapshot<W: 'static = (), K: WorldKind<W> = Owned>(SharedCopy<Contents<W, K>>);

/// Lets the clones of a snapshot share what it holds. Without atomics there is no `Arc`, and so no `Clone`.
#[cfg(target_has_atomic = "ptr")]
pub(crate) type SharedCopy<T> = alloc::sync::Arc<T>;
#[cfg(not(target_has_atomic = "ptr"))]
pub(crate) type SharedCopy<T> = Box<T>;

struct Contents<W, K: WorldKind<W>> {
    /// The identity of the scheduler that it was taken from.
    source: Epoch,
    table: Table,
    pools: Vec<PoolCopy<W, K>>,
    channels: Vec<Option<Box<dyn ChannelCopy>>>,
    mailboxes: Vec<Option<Box<dyn QueuesCopy>>>,
}

/// # Rollback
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

    /// Like [`snapshot`](Self::snapshot), but overwrites an old one. It reuses the buffers, unless a clone shares them.
    ///
    /// # Errors
    ///
    /// As `snapshot`. The old snapshot is then untouched.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<W, K>) -> Result<(), Error> {
        if self.is_busy() {
            return Err(Error::Busy);
        }
        let core = &*self.core;
        let check = || self.pools().blocked_by().map(Error::NotCloneable).map_or(Ok(()), Err);
        check()?;
        self.enter(|| {
            // The old copies go first, since their destructors may call the scheduler.
            let snapshot = snapshot.cleared();
            check()?;
            self.pools().capture(&mut snapshot.pools);
            core.shared.channels.capture(&mut snapshot.channels);
            core.shared.mailboxes.capture(&mut snapshot.mailboxes);
            // Last, so that a `clone` which panics leaves a snapshot with no coroutines and not a torn one.
            snapshot.table.clone_from(&self.table());
            snapshot.source = core.holders.identity;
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
    /// If the tags differ, if this is called from inside a coroutine, or if the snapshot is another scheduler's and
    /// its coroutines have [owners](Self::new_owned_group).
    ///
    /// # Panics
    ///
    /// If the `Clone` of a kept value panics. The scheduler is then empty, and can be used or restored again.
    pub fn restore(&self, snapshot: &Snapshot<W, K>) -> Result<(), Error> {
        if self.is_source_of(snapshot) {
            self.restore_and(snapshot, &|_| {})
        } else if snapshot.table().owners_in_use().next().is_none() {
            self.restore_and(snapshot, &|table| table.owners_mut().for_each(|owner| *owner = None))
        } else {
            Err(Error::Unmapped)
        }
    }

    /// `adjust` is lent the table once that is restored.
    pub(super) fn restore_and(&self, snapshot: &Snapshot<W, K>, adjust: &dyn Fn(&mut Table)) -> Result<(), Error> {
        let (snapshot, tag) = (&*snapshot.0, self.table().tag());
        if snapshot.table.tag() != tag {
            return Err(Error::WrongTag { snapshot: snapshot.table.tag(), scheduler: tag });
        }
        self.replace_contents(|| {
            let (pools, shared) = (&*self.pools(), &self.core.shared);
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
            let mut table = self.table_mut();
            table.clone_from(&snapshot.table);
            adjust(&mut table);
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
                self.pools().drop_contents(&core.failures);
                core.shared.channels.drop_pending(&core.failures);
                core.shared.mailboxes.empty(None, &core.failures);
                let table = self.table();
                if table.slots() == 0 && !table.has_pending_events() {
                    break;
                }
            }
            self.table_mut().clear();
            self.pools().reset();
            #[cfg(feature = "fsm")]
            core.shared.tenants.note_news();
            core.holders.begin_epoch();
            fill();
            core.cleanups.note_pending();
        });
        Ok(())
    }
}

impl<W, K: WorldKind<W>> Snapshot<W, K> {
    /// The clocks when it was taken.
    pub fn time(&self) -> Time {
        self.0.table.clock().time
    }

    /// A hash for finding a desync: equal on any machine that has had the same inputs, whatever it has rolled back.
    ///
    /// It covers the clocks, the groups, and each coroutine's id, place in the order, status, count of mail, wait, and
    /// the yield that it and each of its children is at. It does not cover arguments, locals, events, what mail holds,
    /// or the ids to come. Hash your world beside it. A save and a load change it only if they drop mail that its
    /// script can never receive. Another release of this library may change it.
    ///
    /// ```
    /// use coroutine_runtime::{Scheduler, Wait};
    ///
    /// let [ours, theirs] = [(); 2].map(|()| Scheduler::<()>::new());
    /// ours.spawn(Wait::Secs(1.0));
    /// let id = theirs.spawn(Wait::Secs(1.0));
    /// assert_eq!(ours.snapshot()?.checksum(), theirs.snapshot()?.checksum());
    /// theirs.pause(id);
    /// assert_ne!(ours.snapshot()?.checksum(), theirs.snapshot()?.checksum());
    /// # Ok::<(), coroutine_runtime::Error>(())
    /// ```
    pub fn checksum(&self) -> u64 {
        let Contents { table, pools, .. } = &*self.0;
        let positions = Vec::from_iter(pools.iter().map(PoolCopy::positions));
        table.checksum(pools.len(), |pool, cell| positions[usize::from(pool)].of(cell)).finish()
    }

    pub(super) fn source(&self) -> Epoch {
        self.0.source
    }

    pub(super) fn table(&self) -> &Table {
        &self.0.table
    }

    /// Its contents, emptied. It gets new ones if a clone shares them.
    fn cleared(&mut self) -> &mut Contents<W, K> {
        #[cfg(target_has_atomic = "ptr")]
        let contents = {
            if SharedCopy::strong_count(&self.0) > 1 {
                *self = Self::default();
            }
            SharedCopy::get_mut(&mut self.0).expect("no clone shares them")
        };
        #[cfg(not(target_has_atomic = "ptr"))]
        let contents = &mut *self.0;
        contents.table.clear();
        contents.pools.iter_mut().for_each(PoolCopy::clear);
        contents.channels.iter_mut().flatten().for_each(|copy| copy.clear());
        contents.mailboxes.iter_mut().flatten().for_each(|copy| copy.clear());
        contents
    }
}

#[cfg(target_has_atomic = "ptr")]
impl<W, K: WorldKind<W>> Clone for Snapshot<W, K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<W, K: WorldKind<W>> Default for Snapshot<W, K> {
    fn default() -> Self {
        let table = Table::new(0, Order::default(), Clock::new());
        Self(SharedCopy::new(Contents {
            source: Epoch::NEVER,
            table,
            pools: Vec::new(),
            channels: Vec::new(),
            mailboxes: Vec::new(),
        }))
    }
}

impl<W, K: WorldKind<W>> fmt::Debug for Snapshot<W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("len", &self.0.table.len()).field("time", &self.time()).finish_non_exhaustive()
    }
}
