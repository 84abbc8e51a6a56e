//! What the macro contributes to a save.

pub mod fingerprint;
