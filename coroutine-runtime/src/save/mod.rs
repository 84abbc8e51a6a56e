//! Save games: running coroutines through serde. Needs the `serde` feature.
//!
//! Give each function the `save` option, list those that the scheduler runs in a [`Registry`], and put the [`Save`]
//! in your own file beside the world. [The manual](crate#the-manual) covers what can be saved, and what a patch may
//! change.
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

// From the format outwards:
//
//   wire, convert, id, goto       the names of the format, and plain values in those terms
//   value                         a tree that holds any serde value, in its text and binary forms
//   type_name, type_list          the names of the user's types
//   record, context, envelope     records of named fields, and a whole `Save`
//   references                    the ids of an engine's objects in one
//   function, codec, frame, loops, fingerprint, waits, combinators  what can be yielded
//   task, any_task, standalone, scheduler, blueprint, machines      what a user saves
//   data_script                   the bound for a script that is an argument

mod any_task;
#[cfg(all(feature = "fsm", target_has_atomic = "ptr"))]
mod blueprint;
mod clock;
pub(crate) mod codec;
mod combinators;
mod context;
mod convert;
mod data_script;
mod envelope;
mod error;
pub(crate) mod fingerprint;
mod frame;
pub(crate) mod function;
#[cfg(feature = "fsm")]
mod goto;
mod id;
pub(crate) mod lending;
pub(crate) mod loops;
#[cfg(all(feature = "fsm", target_has_atomic = "ptr"))]
mod machines;
mod record;
mod references;
mod scheduler;
mod standalone;
mod task;
mod type_list;
mod type_name;
mod value;
mod waits;
pub(crate) mod wire;

pub use any_task::{SavedTask, ScriptList, Scripts};
#[cfg(all(feature = "fsm", target_has_atomic = "ptr"))]
pub use blueprint::Saved;
pub use data_script::DataScript;
pub use envelope::Save;
pub use error::{Error, ErrorKind};
pub use scheduler::{Outdated, Recovery, Registry, SavedScript, ScriptFn};
#[cfg(feature = "std")]
pub use value::reference_types::mark_references;
