//! The macro's share of the save format. Released saves depend on what these functions return, so they are frozen.

pub mod fingerprint;
pub mod loop_items;
