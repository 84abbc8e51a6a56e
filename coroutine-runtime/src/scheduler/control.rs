//! Starting, pausing and stopping single coroutines.

use alloc::boxed::Box;

use super::book::Flags;
use super::failure::Cause;
use super::id::LIMIT;
use super::pool::CellState;
use super::script::blocked_by;
use super::{CoroutineId, Error, Failure, Group, Outcome, Scheduler, Script, Status};
use crate::protocol::WorldKind;

/// How often a shutdown stops what the cleanups of the round before have started.
const MAX_SHUTDOWN_ROUNDS: u32 = 64;

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Keeps `call` for reuse until [`unregister`](Self::unregister), and starts it if `auto_start`.
    pub fn register<'w: 'w>(
        &self,
        call: impl Script<W, K> + Clone,
        auto_start: bool,
        world: &mut K::World<'w>,
    ) -> CoroutineId {
        self.register_into(None, call, auto_start, world)
    }

    /// Runs `call` to its first yield now, and frees it when it ends.
    #[inline]
    pub fn execute_once<'w: 'w>(&self, call: impl Script<W, K>, world: &mut K::World<'w>) -> CoroutineId {
        self.execute_into(None, call, world)
    }

    /// Like [`execute_once`](Self::execute_once), but it first runs in the next update pass to begin, so no world is
    /// needed now.
    pub fn spawn(&self, call: impl Script<W, K>) -> CoroutineId {
        self.spawn_into(None, call)
    }

    pub(super) fn register_into<C>(
        &self,
        group: Option<Group>,
        call: C,
        start: bool,
        world: &mut K::World<'_>,
    ) -> CoroutineId
    where
        C: Script<W, K> + Clone,
    {
        self.enter(|| {
            let (index, pool) = self.core.pools.of::<C>();
            let Some((slot, id)) = self.admit::<C>(index, group) else { return CoroutineId::NONE };
            self.book_mut().register(slot, pool.insert_call(call, C::clone));
            if start {
                self.start_registered(id, false, world);
            }
            id
        })
    }

    #[inline]
    pub(super) fn execute_into<C: Script<W, K>>(
        &self,
        group: Option<Group>,
        call: C,
        world: &mut K::World<'_>,
    ) -> CoroutineId {
        self.enter(|| {
            self.run_pending_cleanups(world);
            let (index, pool) = self.core.pools.of::<C>();
            let Some((slot, id)) = self.admit::<C>(index, group) else { return CoroutineId::NONE };
            let (cell, place) = pool.take_cell();
            if self.is_runaway() {
                *place.borrow_mut() = CellState::Unstarted(call);
                self.refuse_runaway(slot, cell);
            } else {
                self.launch(slot, cell, world, |world, cx| pool.start(call, &mut place.borrow_mut(), cell, world, cx));
            }
            id
        })
    }

    pub(super) fn spawn_into<C: Script<W, K>>(&self, group: Option<Group>, call: C) -> CoroutineId {
        self.enter(|| {
            let (index, pool) = self.core.pools.of::<C>();
            let Some((slot, id)) = self.admit::<C>(index, group) else { return CoroutineId::NONE };
            let mut book = self.book_mut();
            book.begin_run(slot, pool.insert(CellState::Unstarted(call)));
            if !book.entries[slot].flags.any(Flags::PAUSED) {
                book.file(slot);
            }
            id
        })
    }

    /// Takes a slot, unless the script is refused or its group has been removed.
    #[inline(always)]
    fn admit<C: Script<W, K>>(&self, pool: u16, group: Option<Group>) -> Option<(u32, CoroutineId)> {
        if let Some(name) = blocked_by::<W, K, C>()
            && self.core.require_clone
        {
            let cause = Cause::broke_rule("this scheduler requires every coroutine to have `#[coroutine(clone)]`");
            self.core.failures.report(Failure::new(CoroutineId::NONE, name, cause));
            return None;
        }
        let mut book = self.book_mut();
        let group = match group {
            Some(group) => Some(book.groups.find(book.tag, group.0)?),
            None => None,
        };
        let slot = book.admit(pool, group);
        Some((slot, book.id(slot)))
    }

    /// Makes room for `count` more coroutines of the same type as `like`, which is not run.
    ///
    /// Starting them then allocates nothing, and nor does any plain wait that they yield.
    pub fn reserve<C: Script<W, K>>(&self, like: &C, count: usize) {
        let _ = like;
        assert!(count <= LIMIT as usize - self.len(), "a scheduler holds at most {LIMIT} coroutines");
        let (index, pool) = self.core.pools.of::<C>();
        pool.reserve(count as u32);
        self.book_mut().reserve(index, count);
    }

    /// Runs a registered coroutine from the top to its first yield. Does nothing if it is running or paused.
    ///
    /// # Errors
    ///
    /// If `id` is not that of a registered coroutine.
    pub fn start<'w: 'w>(&self, id: CoroutineId, world: &mut K::World<'w>) -> Result<(), Error> {
        self.check_registered(id)?;
        self.enter(|| self.start_registered(id, false, world));
        Ok(())
    }

    /// Stops a registered coroutine, then runs it from the top. If it is executing, both happen at its next yield.
    ///
    /// # Errors
    ///
    /// If `id` is not that of a registered coroutine.
    pub fn restart<'w: 'w>(&self, id: CoroutineId, world: &mut K::World<'w>) -> Result<(), Error> {
        self.check_registered(id)?;
        self.enter(|| {
            self.stop(id);
            self.start_registered(id, false, world);
        });
        Ok(())
    }

    fn check_registered(&self, id: CoroutineId) -> Result<(), Error> {
        let book = self.book();
        let slot = book.find(id).ok_or(Error::UnknownId(id))?;
        if book.entries[slot].flags.any(Flags::REGISTERED) { Ok(()) } else { Err(Error::NotRegistered(id)) }
    }

    /// Freezes a coroutine and its inline children. A wait keeps what it had left. Tells whether anything changed.
    pub fn pause(&self, id: CoroutineId) -> bool {
        self.set_own_pause(id, true)
    }

    /// Undoes [`pause`](Self::pause), though not a group's pause. Tells whether anything changed.
    pub fn continue_(&self, id: CoroutineId) -> bool {
        self.set_own_pause(id, false)
    }

    fn set_own_pause(&self, id: CoroutineId, on: bool) -> bool {
        let Some(slot) = self.find_live(id) else { return false };
        let changes = self.book().entries[slot].flags.any(Flags::OWN_PAUSE) != on;
        self.set_pause(slot, Flags::OWN_PAUSE, on);
        changes
    }

    pub(super) fn set_pause(&self, slot: u32, kind: Flags, on: bool) {
        let mut book = self.book_mut();
        if let Some(shift) = book.set_pause(slot, kind, on) {
            let entry = &book.entries[slot];
            self.core.pools.get(entry.origin.pool()).shift(entry.cell.get(), &shift);
        }
    }

    /// The slot of a coroutine that is running or paused.
    fn find_live(&self, id: CoroutineId) -> Option<u32> {
        let book = self.book();
        book.find(id).filter(|&slot| book.entries[slot].is_live() && !book.entries[slot].is_stopping())
    }

    /// Ends a coroutine and its inline children, and drops their locals. Tells whether it was running or paused.
    ///
    /// One that is executing ends at its next yield. Its `finally` cleanups need the world, so they run before
    /// anything else resumes, or in [`run_cleanups`](Self::run_cleanups).
    pub fn stop(&self, id: CoroutineId) -> bool {
        let Some(slot) = self.find_live(id) else { return false };
        let mut book = self.book_mut();
        if book.is_executing(slot) {
            let flags = &mut book.entries[slot].flags;
            flags.set(Flags::STOP, true);
            flags.set(Flags::RESTART.union(Flags::OWN_PAUSE), false);
        } else {
            let ended = book.end_run(slot, Outcome::Stopped);
            drop(book);
            self.enter(|| self.dispose(ended));
        }
        true
    }

    /// Stops a coroutine and frees it. Tells whether anything changed.
    pub fn unregister(&self, id: CoroutineId) -> bool {
        if self.check_registered(id).is_err() {
            return self.stop(id);
        }
        let mut book = self.book_mut();
        let slot = id.0.slot();
        let (pool, call) = (book.entries[slot].origin.pool(), book.calls[slot as usize]);
        book.entries[slot].flags.set(Flags::REGISTERED, false);
        if !book.entries[slot].is_live() {
            book.free(slot, Outcome::Stopped);
        }
        drop(book);
        self.enter(|| {
            self.stop(id);
            self.core.failures.catch_panic("drop", || self.core.pools.get(pool).release_call(call));
        });
        true
    }

    /// Stops every coroutine, in start order. Registered ones stay registered.
    ///
    /// A run that a destructor starts meanwhile is left alone.
    pub fn stop_all(&self) {
        self.for_each(None, Self::stop);
    }

    /// Stops and frees every coroutine, and runs their `finally` cleanups. The scheduler can still be used.
    ///
    /// What the cleanups start is stopped in turn.
    pub fn shutdown<'w: 'w>(&self, world: &mut K::World<'w>) {
        self.enter(|| {
            for _ in 0..MAX_SHUTDOWN_ROUNDS {
                let any = self.for_each(None, Self::unregister);
                if !any && self.book().pending_cleanups.is_empty() {
                    break;
                }
                self.run_pending_cleanups(world);
            }
        });
    }

    /// Runs the `finally` cleanups that stopped coroutines are owed, which would otherwise wait for the next start
    /// or pass.
    pub fn run_cleanups<'w: 'w>(&self, world: &mut K::World<'w>) {
        self.enter(|| self.run_pending_cleanups(world));
    }

    /// Applies `action` to the members of `group`, or to all, in start order, and tells whether it changed any.
    ///
    /// A coroutine that is restarted meanwhile, as by a destructor, is skipped.
    pub(super) fn for_each(&self, group: Option<u32>, action: impl Fn(&Self, CoroutineId) -> bool) -> bool {
        let mut listed = self.core.scratch_lists.borrow_mut().pop().unwrap_or_default();
        let book = self.book();
        let run = |slot| (book.entries[slot].origin, book.id(slot));
        match group {
            Some(group) => listed.extend(book.groups.members(group).map(run)),
            None => listed.extend(book.used_slots().map(run)),
        }
        drop(book);
        listed.sort_unstable_by_key(|&(origin, id)| (origin.serial(), id));
        self.enter(|| {
            let mut changed = false;
            for (origin, id) in listed.drain(..) {
                let same_run = self.book().entries[id.0.slot()].origin == origin;
                changed |= same_run && action(self, id);
            }
            self.core.scratch_lists.borrow_mut().push(listed);
            changed
        })
    }

    /// Where a coroutine stands, or `None` once it is freed.
    pub fn status(&self, id: CoroutineId) -> Option<Status> {
        let book = self.book();
        book.entries[book.find(id)?].status()
    }

    /// The coroutine that is executing, when called from inside one.
    pub fn current(&self) -> Option<CoroutineId> {
        let book = self.book();
        book.executing().map(|slot| book.id(slot))
    }

    /// How many coroutines there are, counting registered ones that are not running.
    pub fn len(&self) -> usize {
        self.book().len as usize
    }

    /// Whether there is no coroutine at all.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Sets what is done with a [`Failure`]: a panic, an `Err` or a broken rule, which ends that coroutine alone.
    ///
    /// With no handler, the outermost scheduler call finishes its work and then panics with the failure. The same
    /// goes for a panic in the handler. Catching a panic needs the feature `std`, and a target that unwinds.
    pub fn on_failure(&self, handler: impl FnMut(Failure) + 'static) {
        self.core.failures.set_handler(Box::new(handler));
    }
}
