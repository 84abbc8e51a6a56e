//! What a plugin needs to make a scheduler part of an engine. A game needs none of it.
//!
//! | to | use |
//! | --- | --- |
//! | let scripts sleep on the engine's events | [`Topic`], [`next_on`], [`Scheduler::publish`] |
//! | tie scripts to the engine's objects, also in snapshots and saves | [`Scheduler::new_owned_group`] |
//! | run code around each resume | [`Scheduler::around_resume`] |
//! | give those objects new ids in a load or a restore | [`Save::map_references`], [`Scheduler::restore_mapped`] |
//! | notice a load or a restore | [`Scheduler::replacements`] |
//!
//! The crate `coroutine-bevy` is built on these.
//!
//! [`Save::map_references`]: crate::save::Save::map_references

#[cfg(doc)]
use crate::scheduler::Scheduler;
pub use crate::scheduler::hook::Resumption;
pub use crate::scheduler::topic::{NextOn, Topic, next_on};
