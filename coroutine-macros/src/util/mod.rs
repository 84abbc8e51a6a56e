//! Helpers for tokens and syntax that every stage uses. They know nothing of the stages.

pub mod hygiene;
pub mod syntax;
pub mod tokens;
