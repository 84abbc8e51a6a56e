//! Code that the borrow checker skips, and that the lint `unreachable_code` does not see.
//!
//! Generated code cannot `allow` that lint, since the user's crate may `forbid` it. The lint fires after a call that is
//! known to return `!` when the type checker gets to it. So these calls take a `0`, and their return type depends on
//! the type of that. rustc settles an integer's type last of all, but before it checks borrows.

use super::locals::unreachable;
use super::returns::Never;

/// Gives `!` for `i32`, which is what a bare `0` becomes in the end.
pub trait Late {
    /// The type `!`.
    type Never;
}

impl Late for i32 {
    type Never = Never;
}

/// With a single impl, rustc would infer the integer at once.
impl Late for u32 {
    type Never = Never;
}

/// Begins code that never runs. Pass it `0`.
#[cold]
pub fn dead_code<I: Late>(_zero: I) -> I::Never {
    unreachable()
}
