//! Machines as data, which go into a snapshot or a save with their scheduler.
//!
//! ```text
//! Blueprint ── builder ─▶ Fsm ── capture ─▶ Image ── revive ─▶ Fsm
//! ```
//!
//! A machine holds its states, owner and values as types that may be anything. Its blueprint knows how to copy each,
//! and all the code for that hangs from it, so a program with no blueprint has none.

mod blueprint;
mod holder;
mod image;
mod snapshot;

pub use blueprint::{Blueprint, Cloned, Keeps};
pub use holder::Machines;
pub use snapshot::Snapshot;
#[cfg(feature = "serde")]
pub(crate) use {
    blueprint::{AnyKind, Data, DataType, Keeping, Types},
    holder::{HolderImage, Shape},
    image::{Image, Place},
    snapshot::{capture_all, check_fit, install, revive_all},
};
