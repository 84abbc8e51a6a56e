//! Helpers for tokens and syntax that every stage uses. They know nothing of the stages.

pub mod build;
pub mod emptying;
pub mod hygiene;
pub mod markers;
pub mod place;
pub mod syntax;
pub mod tokens;
pub mod yield_args;
