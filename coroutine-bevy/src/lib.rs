#![doc = include_str!("../README.md")]
// Shows on each item the features that it needs. This takes a nightly rustdoc, with `--cfg docsrs`.
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod change_ticks;
mod commands;
mod crowd;
mod disabling;
mod error;
mod handle;
mod observers;
mod plugin;
mod runner;
#[cfg(feature = "serde")]
mod save;
mod save_calls;
mod scheduler;
mod scheduler_plugin;
mod schedulers;
mod script_world;
#[cfg(feature = "state")]
mod state_scope;
mod target;
mod ties;
mod waits;

pub use commands::{CoroutineCommands, EntityCoroutineCommands};
pub use crowd::CrowdScript;
pub use error::CoroutineError;
pub use handle::CoroutineHandle;
pub use plugin::{CoroutinePlugin, CoroutineSystems};
#[cfg(feature = "serde")]
pub use save::CoroutineSave;
pub use save_calls::SaveCoroutines;
pub use scheduler::{Coroutines, MainScheduler, SchedulerLabel};
pub use scheduler_plugin::{SchedulerPlugin, SchedulerSystems};
pub use script_world::ScriptWorld;
#[cfg(feature = "state")]
pub use state_scope::StateEntity;
pub use target::InScheduler;
pub use waits::message::{MessageTopic, next_message};
#[cfg(feature = "state")]
pub use waits::state::{StateChange, StateChangeTopic, StateTopic, next_state_change, wait_until_state};
pub use waits::system::{SystemWait, poll_system, wait_until_system};
pub use waits::trigger::{EntityTriggerTopic, TriggerTopic, next_trigger, next_trigger_on};

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
mod guide {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy-saves.md")]
mod saves_guide {}
