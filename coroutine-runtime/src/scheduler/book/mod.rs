//! The scheduler's bookkeeping: plain data, with no knowledge of the world or of any coroutine's type.
//!
//! Nothing here runs the user's code, so the book is never borrowed while a script, a destructor or a handler runs.
//! That is what lets all of those call the scheduler.
//!
//! A live entry that is neither paused nor executing is *filed*: it lies in the one list that its alarm calls for.
//! A paused one lies in none, and its deadlines hold what they have left.

mod bookmarks;
mod entry;
mod groups;
mod lists;
mod mixed;
mod queues;
#[cfg(feature = "serde")]
mod reload;
mod signals;
mod subscriptions;
mod waits;
mod wheel;

use alloc::vec::Vec;

pub use entry::{Entry, Flags, Origin, State, U24};
pub use groups::Groups;
pub use signals::Answer;
pub use waits::Suspension;

use self::bookmarks::Bookmarks;
use self::lists::Lists;
use self::mixed::Mixed;
use self::queues::Progress;
use self::subscriptions::Subscriptions;
use self::wheel::Wheels;
use super::id::{Key, LIMIT};
use super::{CoroutineId, Order, Outcome};
use crate::time::Clock;

/// No slot, ticket or group.
pub const NONE: u32 = u32::MAX;

/// The rank of a pool from which nothing has been started.
pub const UNRANKED: u16 = u16::MAX;

pub struct Book {
    pub tag: u16,
    pub order: Order,
    pub clock: Clock,
    /// The latest frame whose update pass has begun.
    pub updated_frame: i64,

    /// Indexed by slot.
    pub entries: Lists<Entry>,
    pub first_free: u32,
    /// How many entries are not free.
    pub len: u32,
    /// Counts from 1, since an entry that has never been started has serial number 0.
    pub next_serial: u64,
    /// By pool, its place among the types in the order that each was first started.
    pub ranks: Vec<u16>,
    /// By slot, where a registered coroutine's call lies in its pool.
    pub calls: Vec<u32>,
    pub groups: Groups,
    /// Ended runs whose cleanups have yet to run, oldest first.
    pub pending_cleanups: Vec<EndedRun>,

    wheels: Wheels,
    mixed: Mixed,
    pub joins: Subscriptions<Answer>,
    /// Each holds its channel.
    listeners: Subscriptions<u32>,
    pub bookmarks: Bookmarks,
    /// How many events have been emitted, which numbers the next.
    pub events_emitted: u64,
    /// Whether any channel holds events for the next update pass.
    pub events_pending: bool,

    /// The slot whose body is innermost on the call stack.
    pub current: u32,
    pub progress: Progress,
    /// The slots gathered for a pass, before they are sorted into its queue.
    summoned: Vec<u32>,
}

clone_in_place!(Book {
    tag,
    order,
    clock,
    updated_frame,
    entries,
    first_free,
    len,
    next_serial,
    ranks,
    calls,
    groups,
    pending_cleanups,
    wheels,
    mixed,
    joins,
    listeners,
    bookmarks,
    events_emitted,
    events_pending,
    current,
    progress,
    summoned
});

/// A run that is about to be resumed.
#[derive(Clone, Copy)]
pub struct Turn {
    pub slot: u32,
    pub cell: u32,
    pub pool: u16,
}

/// The state of a run that has ended. It no longer belongs to a slot, so the coroutine may already run again.
#[derive(Clone, Copy)]
pub struct EndedRun {
    pub id: CoroutineId,
    pub cell: u32,
    pub pool: u16,
}

impl Book {
    /// Allocates nothing.
    pub fn new(tag: u16, order: Order, clock: Clock) -> Self {
        Self {
            tag,
            order,
            clock,
            updated_frame: clock.time.frame,
            entries: Lists::default(),
            first_free: NONE,
            len: 0,
            next_serial: 1,
            ranks: Vec::new(),
            calls: Vec::new(),
            groups: Groups::default(),
            pending_cleanups: Vec::new(),
            wheels: Wheels::new(queues::FIRST_BUCKET),
            mixed: Mixed::default(),
            joins: Subscriptions::default(),
            listeners: Subscriptions::default(),
            bookmarks: Bookmarks::default(),
            events_emitted: 0,
            events_pending: false,
            current: NONE,
            progress: Progress::BETWEEN_PASSES,
            summoned: Vec::new(),
        }
    }

    /// Forgets all but the tag, the order and the clocks. Keeps its buffers.
    pub fn clear(&mut self) {
        self.clone_from(&Self::new(self.tag, self.order, self.clock));
    }

    /// Makes room for `more` coroutines of `pool` beyond those that exist, whichever plain waits they yield.
    pub fn reserve(&mut self, pool: u16, more: usize) {
        self.open_rank(pool);
        let total = self.len as usize + more;
        self.entries.reserve(total.saturating_sub(self.entries.len() as usize));
        self.wheels.reserve(&mut self.entries);
        self.summoned.reserve_exact(total);
    }

    #[inline]
    pub fn id(&self, slot: u32) -> CoroutineId {
        CoroutineId(Key::new(self.tag, self.entries[slot].generation.get(), slot))
    }

    /// The slot that `id` names, unless it is stale or another scheduler's.
    #[inline]
    pub fn find(&self, id: CoroutineId) -> Option<u32> {
        let slot = id.0.slot();
        (self.entries.get(slot)?.state != State::Free && self.id(slot) == id).then_some(slot)
    }

    /// The slots that are not free, by index.
    pub fn used_slots(&self) -> impl Iterator<Item = u32> {
        (0..self.entries.len()).filter(|&slot| self.entries[slot].state != State::Free)
    }

    /// The slot whose body is innermost on the call stack, if any is.
    pub fn executing(&self) -> Option<u32> {
        (self.current != NONE).then_some(self.current)
    }

    /// Takes a slot for an idle coroutine of `pool`.
    #[inline(always)]
    pub fn admit(&mut self, pool: u16, group: Option<u32>) -> u32 {
        if self.first_free == NONE {
            self.add_slot();
        }
        let slot = self.first_free;
        let entry = &mut self.entries[slot];
        self.first_free = entry.at as u32;
        (entry.state, entry.origin) = (State::Idle, Origin::new(pool, 0));
        self.len += 1;
        if let Some(group) = group {
            entry.flags.set(Flags::GROUP_PAUSE, self.groups.records[group as usize].paused);
            self.groups.enrol(group, slot);
        }
        slot
    }

    #[cold]
    fn add_slot(&mut self) {
        assert!(self.entries.len() < LIMIT, "a scheduler holds at most {LIMIT} coroutines");
        self.entries.open(queues::FIRST_BUCKET);
        self.first_free = self.entries.add(Entry { at: NONE.into(), ..Entry::vacant(0) });
    }

    /// Marks an idle coroutine as registered, with its call at `call` in its pool.
    pub fn register(&mut self, slot: u32, call: u32) {
        self.entries[slot].flags.set(Flags::REGISTERED, true);
        *slot_in(&mut self.calls, slot) = call;
    }

    /// Begins a run whose state is in `cell`. It is last in start order, and not yet filed.
    #[inline(always)]
    pub fn begin_run(&mut self, slot: u32, cell: u32) -> Turn {
        let entry = &mut self.entries[slot];
        let pool = entry.origin.pool();
        (entry.origin, entry.cell, entry.state) = (Origin::new(pool, self.next_serial), U24::new(cell), State::Always);
        self.next_serial += 1;
        if self.ranks.get(usize::from(pool)).is_none_or(|&rank| rank == UNRANKED) {
            self.rank(pool);
        }
        Turn { slot, cell, pool }
    }

    #[cold]
    fn rank(&mut self, pool: u16) {
        *self.open_rank(pool) = self.ranks.iter().filter(|&&rank| rank != UNRANKED).max().map_or(0, |last| last + 1);
    }

    fn open_rank(&mut self, pool: u16) -> &mut u16 {
        let pool = usize::from(pool);
        self.ranks.resize(self.ranks.len().max(pool + 1), UNRANKED);
        &mut self.ranks[pool]
    }

    /// Rewrites the index of each pool, for a book that was kept by another scheduler.
    pub fn renumber_pools(&mut self, new_index: &[u16]) {
        let renumber = |pool: u16| new_index[usize::from(pool)];
        for slot in 0..self.entries.len() {
            let entry = &mut self.entries[slot];
            if entry.state != State::Free {
                entry.origin = Origin::new(renumber(entry.origin.pool()), entry.origin.serial());
            }
        }
        self.pending_cleanups.iter_mut().for_each(|ended| ended.pool = renumber(ended.pool));
        for (rank, &pool) in core::mem::take(&mut self.ranks).into_iter().zip(new_index) {
            *self.open_rank(pool) = rank;
        }
    }

    /// Ends the run in `slot`, tells its waiters, and frees the slot unless it is registered.
    #[inline]
    pub fn end_run(&mut self, slot: u32, outcome: Outcome) -> EndedRun {
        self.unfile(slot);
        let (id, entry) = (self.id(slot), self.entries[slot]);
        if entry.flags.any(Flags::LISTENING) {
            self.sweep_subscriptions(slot, false);
        }
        if entry.flags.any(Flags::REGISTERED) {
            self.answer_joins(slot, outcome);
            let entry = &mut self.entries[slot];
            entry.flags.set(Flags::OWN_PAUSE.union(Flags::EXECUTING).union(Flags::STOP).union(Flags::RESTART), false);
            entry.state = State::after(outcome);
        } else {
            self.free(slot, outcome);
        }
        EndedRun { id, cell: entry.cell.get(), pool: entry.origin.pool() }
    }

    /// Frees a slot that has no run, and tells those who waited for one.
    #[inline(always)]
    pub fn free(&mut self, slot: u32, outcome: Outcome) {
        self.answer_joins(slot, outcome);
        self.groups.withdraw(slot);
        self.len -= 1;
        let entry = &mut self.entries[slot];
        let generation = entry.generation.get() + 1;
        *entry = Entry::vacant(generation);
        // A slot that has used up its generations is retired, or an old id would reach a new coroutine.
        if generation < LIMIT {
            entry.at = core::mem::replace(&mut self.first_free, slot).into();
        }
    }
}

/// Makes room for one more by growing a sixteenth, since doubling would leave up to half of a big table unused.
#[inline]
pub fn grow<T>(table: &mut Vec<T>) {
    if table.len() == table.capacity() {
        table.reserve_exact((table.len() / 16).max(16));
    }
}

/// A slot's place in a side table, which grows only once some coroutine needs it.
fn slot_in(table: &mut Vec<u32>, slot: u32) -> &mut u32 {
    while table.len() <= slot as usize {
        grow(table);
        table.push(NONE);
    }
    &mut table[slot as usize]
}

/// Implements `Clone` with a `clone_from` that reuses every field's buffer, which a derive does not.
macro_rules! clone_in_place {
    ($type:ident $(<$param:ident>)? { $($field:ident),* }) => {
        impl $(<$param: Copy>)? Clone for $type $(<$param>)? {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

use clone_in_place;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_is_retired_before_its_generation_wraps() {
        let mut book = Book::new(0, Order::ByStart, Clock::new());
        let slot = book.admit(0, None);
        book.entries[slot].generation = U24::new(LIMIT - 1);
        let last = book.id(slot);
        book.free(slot, Outcome::Stopped);
        assert_ne!(book.admit(0, None), slot);
        assert_eq!(book.find(last), None);
    }
}
