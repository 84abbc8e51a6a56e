//! What all the records of one save share while it is written, and while it is read.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::{Cell, RefCell};

use super::fingerprint::{Fingerprints, Patches};
use super::value::Value;
use crate::protocol::EventKind;
use crate::scheduler::channels::Channels;
use crate::scheduler::{CoroutineId, Outcome};

#[derive(Default)]
pub(super) struct SaveContext {
    pub(super) fingerprints: Fingerprints,
    pub(super) waits: SavedWaits,
    /// How many records lie around the one that is being written.
    pub(super) nesting: usize,
}

#[derive(Default)]
pub(super) struct LoadContext {
    pub(super) patches: Patches,
    pub(super) waits: RefCell<LoadedWaits>,
    /// The index of the item of an array or a `Vec` that was last begun, by which that finds its loans.
    pub(super) position: Cell<usize>,
}

/// What the waits on ids and events need of the scheduler that is being saved, and the events that they have written.
#[derive(Default)]
pub(super) struct SavedWaits {
    /// By ticket, how the target of a wait ended.
    pub(super) outcomes: BTreeMap<u32, Outcome>,
    pub(super) channels: Channels,
    pub(super) events: Vec<(TypeId, Value)>,
}

/// The events in a save, and what the waits loaded so far have asked for.
#[derive(Default)]
pub(super) struct LoadedWaits {
    pub(super) emitted: u64,
    pub(super) saved_events: Vec<Value>,
    /// Indexed by the ticket that each will have.
    pub(super) joins: Vec<(CoroutineId, Option<Outcome>)>,
    pub(super) listeners: Vec<EventKind>,
    pub(super) receivers: Vec<TypeId>,
    pub(super) events: BTreeMap<TypeId, FillChannel>,
}

type FillChannel = Box<dyn FnOnce(&Channels)>;
