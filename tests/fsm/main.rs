//! State machines, procedures and the module loop.

#[path = "../common/mod.rs"]
mod common;

mod allocation;
mod blackboard;
mod coroutines;
mod errors;
mod hooks;
mod lookups;
mod manager;
mod modules;
mod probe;
mod procedures;
