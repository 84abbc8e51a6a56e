//! Waits made of other waits, and waits that are asked once a frame.
//!
//! Each public type here is a plain value that does nothing until it is yielded. Its pending form lies inline in
//! the parent's state. A container drops a part as soon as that part halts owing no cleanup, so a wait with no
//! parts needs no `halt` of its own.

#[macro_use]
mod polled;

mod background;
mod branch;
mod branches;
mod chain;
mod concurrent;
mod condition;
mod custom;
#[cfg(feature = "alloc")]
mod erased;
mod finally;
mod map_world;
#[cfg(feature = "serde")]
mod persist;
mod rollback;
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
mod shared;
mod shows_locals;
mod timeout;
mod tween;
mod winner;

#[cfg(feature = "alloc")]
pub use background::wait_future;
#[cfg(feature = "std")]
pub use background::{OnThread, on_thread};
pub use background::{WaitFuture, wait_unpin_future};
pub use branches::Branches;
#[cfg(feature = "alloc")]
pub(crate) use branches::for_tuples;
pub use concurrent::{All, Race, all, race};
pub use condition::{Condition, WaitFor, WaitUntil, wait_for, wait_until, wait_while};
pub use custom::{AnyWorld, CustomWait};
#[cfg(feature = "alloc")]
pub use erased::Erased;
pub use finally::Finally;
pub use map_world::MapWorld;
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pub use shared::SharedErased;
pub use timeout::{TimeLimit, TimedOut, Timeout, timeout};
pub use tween::{Tween, tween};
pub use winner::{NoBranch, Winner};

use crate::script::Suspended;

/// Halts `part`, and drops it unless it owes cleanups. Tells whether it does.
fn halt_part(part: &mut Option<impl Suspended>) -> bool {
    let owes = part.as_mut().is_some_and(Suspended::halt);
    if !owes {
        *part = None;
    }
    owes
}
