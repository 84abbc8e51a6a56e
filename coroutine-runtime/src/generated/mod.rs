//! What the code that `#[coroutine]` generates calls. `__private.rs` lists the items that it names.

pub(crate) mod borrow_errors;
pub(crate) mod choice;
pub(crate) mod cursor;
pub(crate) mod dead_code;
pub(crate) mod early_release;
pub(crate) mod in_trait;
pub(crate) mod locals;
pub(crate) mod machine;
mod macros;
pub(crate) mod options;
mod owners;
pub(crate) mod returns;
mod spinning;
pub(crate) mod stub;

use crate::time::Wait;

/// What `yield_!()` waits for.
#[inline]
pub fn next_frame() -> Wait {
    Wait::NextFrame
}

/// Does nothing. Line coverage counts the call, for a jump that has no other code of the user's.
#[inline(always)]
pub fn reached() {}

/// Tells the compiler that the branch which calls this is seldom taken, so that it lays out the others first.
#[cold]
#[inline]
pub fn rarely() {}

/// The type of a `#[scheduler]` parameter.
#[diagnostic::on_unimplemented(message = "a `#[scheduler]` parameter has the type `&Scheduler<World>`, not `&{Self}`")]
pub trait Schedules {
    /// Its world.
    type World;
    /// Its second type parameter.
    type Kind;
    /// What a coroutine that runs in its world needs.
    type Needs: crate::protocol::Needs;
}

/// Warns of `#[instrument]` on a coroutine. On stable Rust, a deprecation is the only warning that a library can cause.
#[deprecated = "on a coroutine, this attribute covers only the call, which runs none of the body: make a span in the \
                body, and use `span.in_scope(..)` between yields"]
#[inline]
pub fn instrumented() {}
