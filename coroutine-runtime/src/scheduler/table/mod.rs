//! The scheduler's bookkeeping: plain data, with no knowledge of the world or of any coroutine's type.
//!
//! Nothing here runs the user's code, so the table is never borrowed while a script, a destructor or a handler runs.
//! That is what lets all of those call the scheduler.
//!
//! ```text
//! a timer ─────────▶ wheel ────────┐
//! a pass ──────────▶ bag ──────────┼─ sort, merge ─▶ queue ─▶ turn ─┬─ the next frame: it stays in the queue
//! id, event, mail ─▶ subscription ─┘  as a pass begins              └─ any other wait: it is filed again
//! ```
//!
//! A run that is neither paused nor executing is *filed*: it lies in the list that its wait calls for. `invariants.rs`
//! states all that holds between calls, and checks it.

mod bags;
mod births;
mod bookmarks;
mod checksum;
mod cleanups;
mod clocks;
mod entry;
mod forward;
mod groups;
pub(crate) mod image;
mod index_vec;
mod invariants;
pub(crate) mod keys;
mod lists;
mod mail;
mod mixed;
mod order;
mod owners;
mod pass;
mod queue;
#[cfg(feature = "fsm")]
mod results;
mod runs;
mod shared;
mod signals;
mod sleepers;
mod subscriptions;
mod waits;
mod waking;
mod wheel;

use alloc::vec::Vec;

pub use pass::NextTurns;
pub use queue::{Address, Turn};
pub use runs::{EndedRun, Innermost, Run};
pub use shared::SharedTable;
pub use waits::{Pause, Suspension};
pub use waking::Waking;

use self::births::SlotBirth;
use self::cleanups::PendingCleanup;
use self::entry::{Entry, Life};
use self::groups::Groups;
use self::index_vec::IndexVec;
use self::keys::Keys;
use self::mail::Mail;
use self::mixed::Mixed;
use self::order::RunOrder;
use self::owners::SlotResumption;
use self::pass::Progress;
use self::queue::{Queue, TurnOwner};
use self::runs::Registration;
use self::signals::Signals;
use self::sleepers::Sleepers;
use super::Order;
use crate::time::{Clock, Pass, Shift, Time};

/// No slot, cell, ticket or group.
pub const NONE: u32 = u32::MAX;

pub struct Table {
    tag: u16,
    order: RunOrder,
    clock: Clock,
    /// The latest frame whose update pass has begun.
    updated_frame: i64,

    /// By slot.
    entries: IndexVec<Entry>,
    first_free: u32,
    keys: Keys,
    /// How many entries are not free.
    len: u32,
    /// Counts from 1, since an entry that has never been started has serial number 0.
    next_serial: u64,
    /// By slot, as far as the last that has been registered.
    registrations: IndexVec<Registration>,
    groups: Groups,
    cleanups: Vec<PendingCleanup>,
    /// By slot, as far as the last that has been fast-forwarded. See `clocks.rs`.
    leads: Vec<Shift>,
    /// By slot, as far as the last that has been claimed.
    births: Vec<SlotBirth>,
    /// By slot. Empty unless there is a hook around resumes.
    resumptions: Vec<SlotResumption>,

    sleepers: Sleepers,
    mixed: Mixed,
    signals: Signals,
    mail: Mail,
    /// `None` until there has been a wait on an id, an event or mail.
    waking: Option<&'static dyn Waking>,
    /// That of the update pass.
    queue: Queue,
    /// Some run in that queue has been given a clock of its own, which its turn does not say.
    has_stale_turns: bool,
    /// The turns that are gathered when a pass begins. Empty between passes.
    due: Vec<Turn>,

    progress: Progress,
    /// The turn in the queue that is under way, as of the latest borrow through [`SharedTable`].
    turn: TurnOwner,
    innermost: Innermost,
    /// How many of the runs that are executing have been stopped.
    stopping: u32,
}

clone_in_place!(Table {
    tag,
    order,
    clock,
    updated_frame,
    entries,
    first_free,
    keys,
    len,
    next_serial,
    registrations,
    groups,
    cleanups,
    leads,
    births,
    resumptions,
    sleepers,
    mixed,
    signals,
    mail,
    waking,
    queue,
    has_stale_turns,
    due,
    progress,
    turn,
    innermost,
    stopping
});

impl Table {
    /// Allocates nothing.
    pub fn new(tag: u16, order: Order, clock: Clock) -> Self {
        Self {
            tag,
            order: RunOrder::new(order),
            clock,
            updated_frame: clock.time.frame,
            entries: IndexVec::default(),
            first_free: NONE,
            keys: Keys::default(),
            len: 0,
            next_serial: 1,
            registrations: IndexVec::default(),
            groups: Groups::default(),
            cleanups: Vec::new(),
            leads: Vec::new(),
            births: Vec::new(),
            resumptions: Vec::new(),
            sleepers: Sleepers::new(),
            mixed: Mixed::new(),
            signals: Signals::default(),
            mail: Mail::default(),
            waking: None,
            queue: Queue::default(),
            has_stale_turns: false,
            due: Vec::new(),
            progress: Progress::default(),
            turn: TurnOwner::NOBODY,
            innermost: Innermost::TURN,
            stopping: 0,
        }
    }

    /// Forgets all but the tag, the order and the clocks. Keeps its buffers.
    pub fn clear(&mut self) {
        self.clone_from(&Self::new(self.tag, self.order.order(), self.clock));
    }

    pub fn tag(&self) -> u16 {
        self.tag
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn is_before_update(&self) -> bool {
        self.updated_frame < self.clock.time.frame
    }

    /// The clocks only ever move forward, so no change to them can break an invariant.
    #[inline]
    pub fn clock_mut(&mut self) -> &mut Clock {
        &mut self.clock
    }

    /// The clocks, as a coroutine would see them now.
    #[inline]
    pub fn now(&self) -> Time {
        self.clock.view(self.progress.pass)
    }

    /// Makes room for `more` coroutines of `pool` beyond those that exist, whichever plain waits they yield.
    pub fn reserve(&mut self, pool: u16, more: usize) {
        self.order.reserve(pool);
        let total = self.len() + more;
        reserve_total(&mut self.entries, total);
        self.sleepers.reserve(total);
        // The running pass holds one of the two buffers of turns.
        self.progress.reserved = self.progress.reserved.max(total);
        if self.progress.pass == Pass::Unknown {
            self.reserve_turns();
        }
    }

    /// Rewrites the index of each pool, for a table that was kept by another scheduler.
    pub fn renumber_pools(&mut self, new_index: &[u16]) {
        self.queue.compact();
        for turn in &mut self.queue.turns {
            *turn = Turn::new(turn.start().renumbered(new_index), turn.address(), turn.owner());
        }
        let used = self.entries.iter_mut().filter(|entry| entry.life() != Life::Free);
        used.for_each(|entry| entry.renumber_pool(new_index));
        self.cleanups.iter_mut().flatten().for_each(|(ended, _)| ended.start = ended.start.renumbered(new_index));
        self.order.renumber_pools(new_index);
    }
}

/// Makes room for `more`. It grows by a sixteenth, since doubling would leave up to half of a big table unused.
#[inline]
fn grow<T>(table: &mut Vec<T>, more: usize) {
    if table.capacity() - table.len() < more {
        reserve_exact(table, more.max(table.len() / 16).max(16));
    }
}

#[cold]
#[inline(never)]
fn reserve_exact<T>(table: &mut Vec<T>, more: usize) {
    table.reserve_exact(more);
}

/// Makes room for `total` in all. As in [`grow`], many small steps take constant time each.
fn reserve_total<T>(table: &mut Vec<T>, total: usize) {
    if table.capacity() < total {
        reserve_exact(table, total.max(table.capacity() + table.capacity() / 16) - table.len());
    }
}

/// The scheduler's only use of std's sort, which adds 4 KB to a program for each type of item.
pub fn sort_pairs(pairs: &mut [(u64, u64)]) {
    pairs.sort_unstable();
}

/// A slot's place in a side table, which grows only once some coroutine needs it.
fn slot_in<T: Copy>(table: &mut Vec<T>, slot: u32, filler: T) -> &mut T {
    if table.len() <= slot as usize {
        grow(table, slot as usize + 1 - table.len());
        table.resize(slot as usize + 1, filler);
    }
    &mut table[slot as usize]
}

/// Implements `Clone` with a `clone_from` that reuses every field's buffer, which a derive does not.
macro_rules! clone_in_place {
    ($type:ident $(<$param:ident>)? { $($(#[$when:meta])? $field:ident),* }) => {
        impl $(<$param: Copy>)? Clone for $type $(<$param>)? {
            fn clone(&self) -> Self {
                Self { $($(#[$when])? $field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $($(#[$when])? self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

pub(super) use clone_in_place;
