//! Everything that generated code names.

pub(crate) mod cursor;
mod data;
mod early_release;
mod exit;
mod frame;
mod locals;
mod stub;
mod world_borrow;

pub use cursor::{probe_sequence, probe_text};
pub use data::{Report, clone_child, clone_local, clone_optional};
pub use early_release::Witness;
pub use exit::{Never, PlainExit, Run, returns};
pub use frame::{Blueprint, Visit, call};
pub use locals::*;
pub use stub::{stub, stub_yield};
pub use world_borrow::require_own;

#[cfg(feature = "serde")]
pub use crate::save::generated::*;
pub use crate::script::*;
pub use crate::time::{Context, Woken};
pub use crate::{__parse_later as parse_later, yield_};

/// Traits whose methods choose by a value's type, through autoref. Each yields to the one before it.
pub mod probes {
    pub use super::cursor::{ByPosition as _, ByValue as _};
    pub use super::early_release::{HasDestructor as _, IsContainer as _, IsPlain as _};
    pub use super::exit::{Fallible as _, Infallible as _};
    pub use super::world_borrow::{IsBorrow as _, IsInError as _, MayBeOwn as _, OwnsItsItems as _};
    #[cfg(feature = "serde")]
    pub use crate::save::generated::{KnownBase as _, OtherBase as _};
}

/// What `yield_!()` waits for.
pub const NEXT_FRAME: crate::Wait = crate::Wait::NextFrame;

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

#[cfg(feature = "alloc")]
impl<W: 'static> Schedules for crate::Scheduler<W> {
    type World = W;
}

/// Suspends a coroutine until a wait is over or a child has returned, and evaluates to its result.
///
/// | written | waits |
/// | --- | --- |
/// | `yield_!()` | until the next frame |
/// | `yield_!(Wait::Secs(1.0))` | for a [`Wait`](crate::Wait), or anything else [`Yieldable`](crate::Yieldable) |
/// | `yield_!(child())` | for another coroutine, which runs inline |
/// | `yield_!(child(), label = "door")` | the same, with a name by which a save finds this yield |
///
/// It needs no import: [`coroutine`](crate::coroutine) rewrites it. Anywhere else it is a compile error.
#[macro_export]
macro_rules! yield_ {
    ($($operand:tt)*) => {
        ::core::compile_error!(
            "`yield_!` works only in the body of a coroutine, and not through another macro: put \
             `#[coroutine_runtime::coroutine]` on this function, or `#[coroutines]` on its `mod` or `impl` and \
             `#[coroutine]` on it"
        )
    };
}

/// Expands to its input, which rustc so parses on a fresh stack.
#[doc(hidden)]
#[macro_export]
macro_rules! __parse_later {
    ($($code:tt)*) => { $($code)* };
}
