//! State machines, procedures and the module loop.
//!
//! A [`State`] is a type with up to five hooks, and an [`Fsm`] holds one value of each. An [`FsmManager`] keeps the
//! machines of many actors, [`Procedures`] is the machine for the game's flow, and a [`ModuleLoop`] updates them all.
//! A state can be a [coroutine](FsmBuilder::coroutine), or [start some](Context::run) that end when it leaves.
//! Machines that come from a [`Blueprint`] rewind and save with their scheduler.
//!
//! ```
//! use coroutine_runtime::fsm::{Context, Fsm, State};
//!
//! struct Game { alarm: bool }
//! struct Guard { x: f32 }
//!
//! struct Patrol;
//! struct Chase;
//!
//! impl State<Game, Guard> for Patrol {
//!     fn update(&mut self, cx: &mut Context<Game, Guard>) {
//!         cx.owner.x += 2.0 * cx.dt();
//!         if cx.world.alarm {
//!             cx.change_to::<Chase>();
//!         }
//!     }
//! }
//!
//! impl State<Game, Guard> for Chase {}
//!
//! let mut game = Game { alarm: true };
//! let mut guard = Fsm::builder("guard", Guard { x: 0.0 }).state(Patrol).state(Chase).build(&mut game)?;
//! guard.start(&mut game)?;
//! guard.update(0.5, 0.5, &mut game)?;
//! assert!(guard.is_in::<Chase>());
//! assert_eq!(guard.owner().x, 1.0);
//! # Ok::<(), coroutine_runtime::fsm::Error>(())
//! ```

#![cfg_attr(not(target_has_atomic = "ptr"), allow(dead_code, reason = "`data` needs `Arc`, and is left out"))]

mod blackboard;
mod builder;
mod context;
mod coroutines;
#[cfg(target_has_atomic = "ptr")]
pub(crate) mod data;
mod elapsed;
mod error;
mod goto;
mod id;
mod machine;
mod machine_list;
mod machine_pool;
mod manager;
mod modules;
mod procedures;
mod report;
mod state;
mod states;

pub use blackboard::Blackboard;
pub use builder::FsmBuilder;
pub use context::Context;
#[cfg(target_has_atomic = "ptr")]
pub use data::{Blueprint, Cloned, Keeps, Machines, Snapshot};
pub use error::Error;
pub use goto::Goto;
pub use id::FsmId;
pub use machine::{Fsm, MAX_CHANGES};
pub use manager::FsmManager;
pub use modules::{Module, ModuleLoop};
pub use procedures::Procedures;
pub use report::MachineReport;
pub use state::{State, StateId};
