//! Saving a whole scheduler, and loading one.
//!
//! This module sees the scheduler through its pools, its `image` and its waits on ids, events and mail. A load reads
//! and checks everything first, and only then replaces the scheduler's contents.

mod forward;
mod groups;
mod keys;
mod load;
mod mail;
mod outdated;
mod registry;
mod signals;
mod store;

pub(super) use mail::MailTypes;
pub use outdated::{Outdated, Recovery};
pub use registry::{Registry, SavedScript, ScriptFn};
