//! Copying a whole scheduler, and going back to the copy.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use super::book::Book;
use super::event::ChannelCopy;
use super::pool::PoolCopy;
use super::{Error, Order, Scheduler};
use crate::protocol::{Owned, WorldKind};
use crate::time::{Clock, Time};

/// How often a restore drops what the destructors of the round before have started or emitted.
const MAX_DROP_ROUNDS: u32 = 64;

/// A whole scheduler at one moment, made by [`Scheduler::snapshot`]. It can be restored any number of times.
///
/// It holds the coroutines, the clocks, what each wait has left, pauses, groups, the order, waiters, pending events
/// and the state of the ids. So the same inputs after a restore give the same future and the same new ids. The world
/// is the game's to copy.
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
    book: Book,
    pools: Vec<Option<Box<dyn PoolCopy<W, K>>>>,
    channels: Vec<Option<Box<dyn ChannelCopy>>>,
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
        let check =
            || core.pools.iter().find_map(|pool| pool.blocked_by()).map(Error::NotCloneable).map_or(Ok(()), Err);
        check()?;
        self.enter(|| {
            // The old copies go first, since their destructors may call the scheduler.
            snapshot.clear();
            check()?;
            snapshot.pools.resize_with(core.pools.len().into(), || None);
            core.pools.iter().zip(&mut snapshot.pools).for_each(|(pool, copy)| pool.capture(copy));
            let channels = &core.shared.channels;
            snapshot.channels.resize_with(channels.iter().count(), || None);
            channels.iter().zip(&mut snapshot.channels).for_each(|(channel, copy)| channel.capture(copy));
            // Last, so that a `clone` which panics leaves a snapshot with no coroutines and not a torn one.
            snapshot.book.clone_from(&self.book());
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
        let tag = self.book().tag;
        if snapshot.book.tag != tag {
            return Err(Error::WrongTag { snapshot: snapshot.book.tag, scheduler: tag });
        }
        self.replace_contents(|| {
            let (pools, channels) = (&self.core.pools, &self.core.shared.channels);
            let mut renumbered = false;
            for (index, copy) in (0..).zip(snapshot.pools.iter().flatten()) {
                copy.restore(pools);
                renumbered |= copy.index_in(pools) != index;
            }
            (0..).zip(snapshot.channels.iter().flatten()).for_each(|(index, copy)| copy.restore(channels, index));
            let mut book = self.book_mut();
            book.clone_from(&snapshot.book);
            if renumbered {
                let indices: Vec<_> = snapshot.pools.iter().flatten().map(|copy| copy.index_in(pools)).collect();
                book.renumber_pools(&indices);
            }
        })
    }

    /// Drops every coroutine and event with no cleanup, then has `fill` refill the pools, the channels and the book.
    pub(super) fn replace_contents(&self, fill: impl FnOnce()) -> Result<(), Error> {
        if self.is_busy() {
            return Err(Error::Busy);
        }
        let core = &*self.core;
        self.enter(|| {
            // A destructor may start a coroutine or emit an event, which then has to go too.
            for _ in 0..MAX_DROP_ROUNDS {
                self.book_mut().clear();
                core.pools.iter().for_each(|pool| pool.drop_contents(&core.failures));
                core.shared
                    .channels
                    .iter()
                    .for_each(|channel| core.failures.catch_panic("drop", || channel.drop_pending()));
                let book = self.book();
                if book.entries.len() == 0 && !book.events_pending {
                    break;
                }
            }
            self.book_mut().clear();
            core.pools.iter().for_each(|pool| pool.reset());
            core.claims.borrow_mut().restores += 1;
            fill();
        });
        Ok(())
    }
}

impl<W, K: WorldKind<W>> Snapshot<W, K> {
    /// The clocks when it was taken.
    pub fn time(&self) -> Time {
        self.book.clock.time
    }

    fn clear(&mut self) {
        self.book.clear();
        self.pools.iter_mut().flatten().for_each(|copy| copy.clear());
        self.channels.iter_mut().flatten().for_each(|copy| copy.clear());
    }
}

impl<W, K: WorldKind<W>> Default for Snapshot<W, K> {
    fn default() -> Self {
        Self { book: Book::new(0, Order::default(), Clock::new()), pools: Vec::new(), channels: Vec::new() }
    }
}

impl<W, K: WorldKind<W>> fmt::Debug for Snapshot<W, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("len", &self.book.len).field("time", &self.time()).finish_non_exhaustive()
    }
}
