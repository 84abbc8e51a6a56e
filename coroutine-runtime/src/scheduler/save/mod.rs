//! Saving a whole scheduler, and loading one.
//!
//! A save holds what a script could observe, and none of the queues, wheels or pools that the scheduler derives from
//! that. A load reads and checks everything first, and only then replaces the scheduler's contents.

mod forward;
mod load;
mod outdated;
mod registry;
mod signals;
mod store;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub use outdated::{Outdated, Recovery};
pub use registry::{Registry, SavedScript, ScriptFn};
pub(crate) use signals::{Incoming, Outgoing};

use super::id::Key;
use super::{Group, Order};
use crate::time::Clock;

/// All of a scheduler but its coroutines and events. The field names are part of the format.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Ledger {
    tag: u16,
    order: Order,
    clock: Clock,
    /// The latest frame whose update pass has begun.
    updated_frame: i64,
    /// The number that the next run to start will have.
    next_start: u64,
    /// How many events have been emitted, which numbers the next.
    emitted: u64,
    /// Under [`Order::ByType`], the scripts in the order each was first started.
    types: Vec<String>,
    /// The next id of every slot that is not in use, in the order that they will be handed out.
    next_ids: Vec<Key>,
    groups: Vec<SavedGroup>,
    next_groups: Vec<Key>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedGroup {
    id: Group,
    paused: bool,
}
