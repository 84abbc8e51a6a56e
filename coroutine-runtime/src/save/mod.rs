//! Save games: running coroutines through serde. Needs the `serde` feature.
//!
//! Give each function the `save` option, list those that the scheduler runs in a [`Registry`], and put the [`Save`]
//! in your own file beside the world. `docs/saving.md` covers what saves, what a patch may change, and the format.
//!
//! ```
//! use coroutine_runtime::save::{Registry, Save};
//! use coroutine_runtime::{self as co, Scheduler, Wait};
//!
//! #[co::coroutine(save = "fuse")]
//! fn fuse(#[world] hp: &mut u32, damage: u32) {
//!     yield_!(Wait::Secs(2.0));
//!     *hp -= damage;
//! }
//!
//! let registry = Registry::new().with(fuse);
//! let (sched, mut hp) = (Scheduler::new(), 100);
//! sched.execute_once(fuse(30), &mut hp);
//! sched.tick(1.5, &mut hp);
//! let json = serde_json::to_string(&sched.save(&registry)?)?;
//!
//! let sched = Scheduler::new();
//! sched.load(&serde_json::from_str::<Save>(&json)?, &registry)?;
//! sched.tick(0.5, &mut hp);
//! assert_eq!(hp, 70);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod envelope;
mod error;
mod function;
mod loops;
mod outline;
mod persist;
mod standalone;
mod task;
mod transfer;
mod type_name;
mod value;
mod waits;

pub use envelope::Save;
pub use error::{Error, ErrorKind};
pub(crate) use task::{check_clock, wakes_of};
pub(crate) use type_name::type_name;
pub(crate) use value::Value;

pub use crate::scheduler::save::{Outdated, Recovery, Registry, SavedScript, ScriptFn};
pub(crate) use persist::{Kept, Persist, Reader, Writer};

/// What the `save` option's code names.
pub(crate) mod generated {
    pub use super::Error;
    pub use super::function::{DescribeSaved, Function, SavedStarter, conjure};
    pub use super::loops::{KnownBase, OtherBase, probe_base};
    pub use super::transfer::{SavedMachine, Transfer, child_codec, local_codec, types_of};
}
