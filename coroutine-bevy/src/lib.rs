#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod commands;
mod owner;
mod plugin;
mod scheduler;

pub use commands::{CoroutineCommands, CoroutineHandle, EntityCoroutineCommands};
pub use plugin::{CoroutinePlugin, CoroutineSystems};
pub use scheduler::Coroutines;

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
mod guide {}
