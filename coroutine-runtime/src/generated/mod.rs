//! What the code that `#[coroutine]` generates calls. `__private.rs` lists the items that it names.

pub(crate) mod choice;
pub(crate) mod cursor;
pub(crate) mod early_release;
pub(crate) mod locals;
pub(crate) mod machine;
mod macros;
pub(crate) mod options;
pub(crate) mod returns;
pub(crate) mod stub;
pub(crate) mod world_borrow;

use crate::time::Wait;

/// What `yield_!()` waits for.
pub const NEXT_FRAME: Wait = Wait::NextFrame;

/// Tells the compiler that the branch which calls this is seldom taken, so that it lays out the others first.
#[cold]
#[inline]
pub fn rarely() {}

/// The type of a `#[scheduler]` parameter.
#[diagnostic::on_unimplemented(message = "a `#[scheduler]` parameter has the type `&Scheduler<World>`, not `&{Self}`")]
pub trait Schedules {
    /// Its world.
    type World;
}
