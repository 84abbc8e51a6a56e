//! What the table knows of one coroutine, in 32 bytes.
//!
//! The fields are packed, and private to this file. The rest of the table sees three enums: [`Life`], [`Waiting`] and
//! [`Place`].

use super::order::Start;
use super::queue::Address;
use super::sleepers::Sleeper;
use crate::scheduler::id::LIMIT;
use crate::scheduler::{Outcome, Status};
use crate::time::Alarm;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Entry {
    start: Start,
    /// The payload of [`Waiting`].
    deadline: i64,
    /// The payload of [`Place`].
    position: u32,
    address: Address,
    generation: u32,
    life: Life,
    waiting: WaitingKind,
    place: PlaceKind,
    flags: Flags,
}

const _: () = assert!(size_of::<Entry>() == 32, "two entries share a cache line");

/// Whether a slot holds a coroutine, and whether that has a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    Free,
    /// It has never been started.
    Idle,
    /// It has a run, and so a cell.
    Live,
    /// It is registered, and its last run ended so.
    Ended(Outcome),
}

/// What a run waits for. While it executes, this is the wait that has just ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiting {
    For(Alarm),
    /// Its next turn in an update pass. The deadline is implied, so a turn that asks for this again writes nothing.
    NextUpdate,
    /// Several alarms, or a deadline on a group's clock. Those are kept in [`Mixed`](super::mixed::Mixed).
    Mixed,
}

/// Which of the table's lists holds a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Nowhere,
    /// The list of free slots. Holds the next one.
    FreeList(u32),
    /// A bag of [`Sleepers`](super::sleepers::Sleepers), at this position.
    Bag(u32),
    /// The queue of the update pass.
    UpdateQueue,
    /// The queue of the fixed or end-of-frame pass that is running.
    PassQueue,
    /// The heap of those who were continued in time for their turn in the running pass.
    Rejoining,
}

#[derive(Clone, Copy)]
enum WaitingKind {
    Always,
    Never,
    Frame,
    Scaled,
    Interval,
    Real,
    Fixed,
    EndOfFrame,
    NextUpdate,
    Mixed,
}

#[derive(Clone, Copy)]
enum PlaceKind {
    Nowhere,
    FreeList,
    Bag,
    UpdateQueue,
    PassQueue,
    Rejoining,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flags(u8);

impl Flags {
    pub const EMPTY: Self = Self(0);
    pub const REGISTERED: Self = Self(1);
    pub const OWN_PAUSE: Self = Self(1 << 1);
    pub const GROUP_PAUSE: Self = Self(1 << 2);
    /// It has subscriptions or bookmarks.
    pub const LISTENING: Self = Self(1 << 3);
    /// Its body is on the call stack, so stops, restarts and pauses are only noted until it yields. Ask
    /// `Table::is_executing`, since a turn in a queue does not set this.
    pub const EXECUTING: Self = Self(1 << 4);
    pub const STOP: Self = Self(1 << 5);
    pub const RESTART: Self = Self(1 << 6);
    /// This resume has skipped branches, which have therefore not renewed their subscriptions.
    pub const SKIPPED_BRANCHES: Self = Self(1 << 7);

    pub const PAUSED: Self = Self::OWN_PAUSE.union(Self::GROUP_PAUSE);
    /// Whatever keeps a run that has yielded from simply being filed.
    pub const HELD_UP: Self = Self::STOP.union(Self::PAUSED);
    pub const ALL: Self = Self(u8::MAX);
    /// Those that outlast a run.
    const LASTING: Self = Self::REGISTERED.union(Self::GROUP_PAUSE);

    #[inline]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Entry {
    /// A slot that holds nothing and is in no list.
    #[inline]
    pub fn vacant(generation: u32) -> Self {
        Self {
            start: Start::never(0),
            deadline: 0,
            position: 0,
            address: Address(0),
            generation,
            life: Life::Free,
            waiting: WaitingKind::Never,
            place: PlaceKind::Nowhere,
            flags: Flags::EMPTY,
        }
    }

    /// Free to idle.
    #[inline]
    pub fn occupy(&mut self, start: Start) {
        debug_assert_eq!(self.life, Life::Free);
        (self.start, self.life, self.place) = (start, Life::Idle, PlaceKind::Nowhere);
    }

    /// Idle or ended, to live.
    #[inline]
    pub fn begin_run(&mut self, start: Start, cell: u32, flags: Flags) {
        debug_assert!(matches!(self.life, Life::Idle | Life::Ended(_)));
        (self.start, self.address, self.life, self.waiting) = (start, Address(cell), Life::Live, WaitingKind::Always);
        self.set(flags, true);
    }

    /// Live to ended, for a registered coroutine.
    #[inline]
    pub fn end_run(&mut self, outcome: Outcome) {
        debug_assert_eq!(self.place(), Place::Nowhere);
        (self.life, self.flags) = (Life::Ended(outcome), Flags(self.flags.0 & Flags::LASTING.0));
    }

    /// Any life to free. Ids of the old generation name nothing from now on.
    #[inline]
    pub fn vacate(&mut self, slot: u32, first_free: &mut u32) {
        debug_assert_eq!(self.place(), Place::Nowhere);
        (self.generation, self.life, self.flags) = (self.generation + 1, Life::Free, Flags::EMPTY);
        self.recycle(slot, first_free);
    }

    /// Puts a free slot on the free list. One that has used up its generations is retired, or an old id would reach a
    /// new coroutine.
    #[inline]
    pub fn recycle(&mut self, slot: u32, first_free: &mut u32) {
        if self.generation < LIMIT {
            self.set_place(Place::FreeList(core::mem::replace(first_free, slot)));
        }
    }

    pub fn renumber_pool(&mut self, new_index: &[u16]) {
        self.start = self.start.renumbered(new_index);
    }

    #[inline]
    pub fn life(&self) -> Life {
        self.life
    }

    #[inline]
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Its pool and its latest start, unless it is free.
    #[inline]
    pub fn start(&self) -> Start {
        self.start
    }

    /// Where its state lies in its pool, while it is live.
    #[inline]
    pub fn cell(&self) -> u32 {
        self.address.cell()
    }

    #[inline]
    pub fn address(&self) -> Address {
        self.address
    }

    /// Whether its run has clocks other than the scheduler's. Once it has, it keeps them to its end.
    #[inline(always)]
    pub fn has_own_clock(&self) -> bool {
        self.address.0 & Address::OWN_CLOCK != 0
    }

    pub fn give_own_clock(&mut self) {
        self.address.0 |= Address::OWN_CLOCK;
    }

    /// Whether any of `flags` is set.
    #[inline]
    pub fn has(&self, flags: Flags) -> bool {
        self.flags.0 & flags.0 != 0
    }

    #[inline]
    pub fn set(&mut self, flags: Flags, on: bool) {
        self.flags.0 = if on { self.flags.0 | flags.0 } else { self.flags.0 & !flags.0 };
    }

    pub fn status(&self) -> Option<Status> {
        Some(match self.life {
            Life::Free => return None,
            Life::Idle => Status::Idle,
            Life::Ended(Outcome::Finished) => Status::Finished,
            Life::Ended(Outcome::Failed) => Status::Failed,
            Life::Ended(Outcome::Stopped | Outcome::Gone) => Status::Stopped,
            Life::Live if self.has(Flags::STOP) && !self.has(Flags::RESTART) => Status::Stopped,
            Life::Live if self.has(Flags::PAUSED) => Status::Paused,
            Life::Live => Status::Running,
        })
    }

    #[inline]
    pub fn waiting(&self) -> Waiting {
        Waiting::For(match self.waiting {
            WaitingKind::NextUpdate => return Waiting::NextUpdate,
            WaitingKind::Mixed => return Waiting::Mixed,
            WaitingKind::Always => Alarm::Always,
            WaitingKind::Never => Alarm::Never,
            WaitingKind::Frame => Alarm::Frame(self.deadline),
            WaitingKind::Scaled => Alarm::Scaled(self.deadline),
            WaitingKind::Interval => Alarm::Interval(self.deadline),
            WaitingKind::Real => Alarm::Real(self.deadline),
            WaitingKind::Fixed => Alarm::Fixed,
            WaitingKind::EndOfFrame => Alarm::EndOfFrame,
        })
    }

    /// The deadline of its wait, if that is a plain `Interval`.
    #[inline]
    pub fn interval_deadline(&self) -> Option<i64> {
        matches!(self.waiting, WaitingKind::Interval).then_some(self.deadline)
    }

    #[inline]
    pub fn is_mixed(&self) -> bool {
        matches!(self.waiting, WaitingKind::Mixed)
    }

    #[inline(always)]
    pub fn set_waiting(&mut self, waiting: Waiting) {
        let unchanged = self.deadline;
        (self.waiting, self.deadline) = match waiting {
            Waiting::NextUpdate => (WaitingKind::NextUpdate, unchanged),
            Waiting::Mixed => (WaitingKind::Mixed, unchanged),
            Waiting::For(Alarm::Always) => (WaitingKind::Always, unchanged),
            Waiting::For(Alarm::Never) => (WaitingKind::Never, unchanged),
            Waiting::For(Alarm::Frame(at)) => (WaitingKind::Frame, at),
            Waiting::For(Alarm::Scaled(at)) => (WaitingKind::Scaled, at),
            Waiting::For(Alarm::Interval(at)) => (WaitingKind::Interval, at),
            Waiting::For(Alarm::Real(at)) => (WaitingKind::Real, at),
            Waiting::For(Alarm::Fixed) => (WaitingKind::Fixed, unchanged),
            Waiting::For(Alarm::EndOfFrame) => (WaitingKind::EndOfFrame, unchanged),
        };
    }

    #[inline]
    pub fn place(&self) -> Place {
        match self.place {
            PlaceKind::Nowhere => Place::Nowhere,
            PlaceKind::FreeList => Place::FreeList(self.position),
            PlaceKind::Bag => Place::Bag(self.position),
            PlaceKind::UpdateQueue => Place::UpdateQueue,
            PlaceKind::PassQueue => Place::PassQueue,
            PlaceKind::Rejoining => Place::Rejoining,
        }
    }

    #[inline(always)]
    pub fn set_place(&mut self, place: Place) {
        let unchanged = self.position;
        (self.place, self.position) = match place {
            Place::Nowhere => (PlaceKind::Nowhere, unchanged),
            Place::FreeList(next) => (PlaceKind::FreeList, next),
            Place::Bag(position) => (PlaceKind::Bag, position),
            Place::UpdateQueue => (PlaceKind::UpdateQueue, unchanged),
            Place::PassQueue => (PlaceKind::PassQueue, unchanged),
            Place::Rejoining => (PlaceKind::Rejoining, unchanged),
        };
    }
}

impl Sleeper for Entry {
    #[inline]
    fn deadline(&self) -> i64 {
        self.deadline
    }

    #[inline]
    fn set_position(&mut self, position: u32) {
        self.set_place(Place::Bag(position));
    }
}
