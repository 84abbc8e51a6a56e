//! The coroutine traits, and the types that a coroutine function returns.

#[cfg(feature = "alloc")]
mod boxed;
mod call;
mod info;
mod machine;
mod protocol;
mod rollback;
mod running;
mod waits;
mod world;

#[cfg(feature = "alloc")]
pub use boxed::{Boxed, BoxedRun};
pub use call::{Call, Entry, Starter, Wrapped};
pub use info::{Describe, Info, Inspector, ShowsLocals, YieldInfo};
pub use machine::Machine;
pub(crate) use protocol::sealed::Sealed;
pub(crate) use protocol::suspended_as;
pub use protocol::{Next, Resume, Suspended, Yieldable};
pub use rollback::{Cloneable, NotCloneable, Rollback};
pub(crate) use running::HaltOnUnwind;
pub use running::{Running, Step};
#[cfg(feature = "alloc")]
pub(crate) use waits::rollback_by_clone;
pub use world::{Anywhere, FoundIn, In, Needs, NoWorld};
