//! Combinators, cleanups, conditions, tweens, background work and erased scripts.

#[path = "../common/mod.rs"]
mod common;
mod stage;

mod all;
mod allocations;
mod background;
mod carry_over;
mod conditions;
mod drivers;
mod erased;
mod events;
mod finally;
mod intervals;
mod layout;
mod long_lists;
mod map_world;
mod methods;
mod model;
mod race;
mod snapshots;
mod state;
mod timeout;
mod tokio_tasks;
mod tween;
