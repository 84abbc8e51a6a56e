//! Copying a whole scheduler, and going back to the copy.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, type_name};
use core::fmt;

use super::book::{Book, NONE};
use super::event::ChannelCopy;
use super::pool::{Pool, Run};
use super::pools::Pools;
use super::script::blocked_by;
use super::{Error, MAX_DEPTH, Order, Scheduler, Script};
use crate::script::Rollback;
use crate::time::{Clock, Time};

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
pub struct Snapshot<W: 'static = ()> {
    book: Book,
    pools: Vec<Option<Box<dyn PoolCopy<W>>>>,
    channels: Vec<Option<Box<dyn ChannelCopy>>>,
}

impl<W> Scheduler<W> {
    /// Copies every coroutine and all that the scheduler knows of them.
    ///
    /// # Errors
    ///
    /// If a coroutine lacks the `clone` option, or if this is called from inside one.
    pub fn snapshot(&self) -> Result<Snapshot<W>, Error> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot)?;
        Ok(snapshot)
    }

    /// Like [`snapshot`](Self::snapshot), but overwrites an old one and reuses its buffers.
    ///
    /// # Errors
    ///
    /// As `snapshot`. The old snapshot is then untouched.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<W>) -> Result<(), Error> {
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
    pub fn restore(&self, snapshot: &Snapshot<W>) -> Result<(), Error> {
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
            for _ in 0..MAX_DEPTH {
                self.book_mut().clear();
                core.pools.iter().for_each(|pool| pool.drop_contents(&core.failures));
                core.shared.channels.iter().for_each(|channel| core.failures.shield("drop", || channel.drop_pending()));
                let book = self.book();
                if book.entries.len() == 0 && !book.events_pending {
                    break;
                }
            }
            self.book_mut().clear();
            core.pools.iter().for_each(|pool| pool.reset());
            core.claims.borrow_mut().era += 1;
            fill();
        });
        Ok(())
    }
}

impl<W> Snapshot<W> {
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

impl<W> Default for Snapshot<W> {
    fn default() -> Self {
        Self { book: Book::new(0, Order::default(), Clock::new()), pools: Vec::new(), channels: Vec::new() }
    }
}

impl<W> fmt::Debug for Snapshot<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("len", &self.book.len).field("time", &self.time()).finish_non_exhaustive()
    }
}

/// The part of a pool that a snapshot uses.
pub(super) trait CopyPool<W> {
    /// The name of what cannot be copied, if the pool holds any such thing.
    fn blocked_by(&self) -> Option<&'static str>;

    /// Copies the pool, into the buffers of the cleared `copy` if it is of this type.
    fn capture(&self, copy: &mut Option<Box<dyn PoolCopy<W>>>);
}

/// One pool, in a snapshot.
pub(super) trait PoolCopy<W>: Any + Send + Sync {
    fn index_in(&self, pools: &Pools<W>) -> u16;

    fn clear(&mut self);

    /// Fills the empty pool of its type. Every cell keeps its index.
    fn restore(&self, pools: &Pools<W>);
}

type CopyOf<T> = <T as Rollback>::Copy;

struct Copies<W, C: Script<W>> {
    cells: Vec<Run<CopyOf<C>, CopyOf<C::Pending>>>,
    first_free: u32,
    calls: Vec<Option<CopyOf<C>>>,
    free_calls: Vec<u32>,
    clone_call: Option<fn(&C) -> C>,
}

fn copy_of<T: Rollback>(value: &T) -> T::Copy {
    value.capture().unwrap_or_else(|| unreachable!("`{}` claims that it can be copied", type_name::<T>()))
}

impl<W: 'static, C: Script<W>> CopyPool<W> for Pool<W, C> {
    fn blocked_by(&self) -> Option<&'static str> {
        let name = blocked_by::<W, C>()?;
        let has_run = self.cells.iter(self.len.get()).any(|cell| !matches!(*cell.borrow(), Run::Free(_)));
        (has_run || self.calls.borrow().items.iter().any(Option::is_some)).then_some(name)
    }

    fn capture(&self, copy: &mut Option<Box<dyn PoolCopy<W>>>) {
        let mut copies = copy.take().and_then(|copy| (copy as Box<dyn Any>).downcast().ok()).unwrap_or_else(|| {
            let (cells, calls, free_calls) = Default::default();
            Box::new(Copies::<W, C> { cells, first_free: NONE, calls, free_calls, clone_call: None })
        });
        copies.cells.reserve(self.len.get() as usize);
        for chunk in self.cells.chunks(self.len.get()) {
            copies.cells.extend(chunk.iter().map(|cell| match &*cell.borrow() {
                Run::Free(next) => Run::Free(*next),
                Run::Unstarted(call) => Run::Unstarted(copy_of(call)),
                Run::Started(pending) => Run::Started(copy_of(pending)),
            }));
        }
        copies.first_free = self.first_free.get();
        let calls = self.calls.borrow();
        copies.calls.extend(calls.items.iter().map(|call| call.as_ref().map(copy_of)));
        copies.free_calls.clone_from(&calls.free);
        copies.clone_call = calls.clone;
        *copy = Some(copies);
    }
}

impl<W: 'static, C: Script<W>> PoolCopy<W> for Copies<W, C> {
    fn index_in(&self, pools: &Pools<W>) -> u16 {
        pools.of::<C>().0
    }

    fn clear(&mut self) {
        self.cells.clear();
        self.first_free = NONE;
        self.calls.clear();
        self.free_calls.clear();
    }

    fn restore(&self, pools: &Pools<W>) {
        let (_, pool) = pools.of::<C>();
        let len = self.cells.len() as u32;
        pool.cells.make_all(len);
        let mut copies = self.cells.iter();
        for chunk in pool.cells.chunks(len) {
            for (cell, copy) in chunk.iter().zip(&mut copies) {
                *cell.borrow_mut() = match copy {
                    Run::Free(next) => Run::Free(*next),
                    Run::Unstarted(call) => Run::Unstarted(C::rebuild(call)),
                    Run::Started(pending) => Run::Started(Rollback::rebuild(pending)),
                };
            }
        }
        pool.len.set(len);
        pool.first_free.set(self.first_free);
        let mut calls = pool.calls.borrow_mut();
        calls.items.extend(self.calls.iter().map(|call| call.as_ref().map(C::rebuild)));
        calls.free.clone_from(&self.free_calls);
        calls.clone = self.clone_call;
    }
}
