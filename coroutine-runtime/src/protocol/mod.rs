//! The traits through which a driver runs whatever was yielded, and what it lends to each resume.
//!
//! A driver is a parent coroutine, a combinator, a `Task`, a scheduler, or the user's own loop.

mod clone_script;
mod collections;
mod context;
mod inspector;
mod loans;
mod plain_wait;
#[cfg_attr(not(feature = "alloc"), allow(dead_code, reason = "only a scheduler takes snapshots"))]
pub(crate) mod rollback;
mod stopping;
mod trace;
mod traits;
#[cfg(any(feature = "fsm", feature = "serde"))]
mod type_name;
mod world;
mod world_kind;

pub use clone_script::CloneScript;
pub(crate) use collections::for_tuples;
pub use context::Context;
pub(crate) use context::Deadlines;
#[cfg(feature = "alloc")]
pub(crate) use context::Host;
pub use inspector::{BranchState, Info, Inspector, ShowsLocals, YieldInfo, YieldSite};
pub use loans::WithLoans;
pub use plain_wait::PlainWait;
pub use rollback::Rollback;
pub(crate) use stopping::{halt_on_unwind, halt_part, stop_by_hand};
pub use trace::TraceFrame;
#[cfg(feature = "alloc")]
pub(crate) use trace::trace;
pub(crate) use traits::sealed::Sealed;
pub(crate) use traits::suspended_as;
#[cfg(feature = "alloc")]
pub(crate) use traits::{EventKind, IdMap, TopicType};
pub use traits::{Next, Resume, Suspended, WaitOp, Yieldable};
#[cfg(any(feature = "fsm", feature = "serde"))]
pub(crate) use type_name::without_paths;
pub use world::{Anywhere, Borrowing, Family, FoundIn, In, Needs, NoWorld};
pub use world_kind::{Owned, RunsIn, WorldKind};
