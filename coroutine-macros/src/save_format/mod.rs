//! The macro's share of the save format. Released saves depend on what these functions return, so they are frozen.

pub mod fingerprint;
pub mod impl_name;
pub mod loop_items;
pub mod nesting;

/// What a save calls a value that has no name. It must equal `local::TEMPORARY` in the runtime's `save/wire.rs`.
pub const TEMPORARY: &str = "temporary";
