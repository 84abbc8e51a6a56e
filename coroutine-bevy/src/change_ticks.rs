//! Gives each script the change detection that a system has.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::change_detection::{MAX_CHANGE_AGE, Tick};
use bevy_ecs::world::World;

/// A world's change tick, widened to 64 bits. A script's last run then needs no sweep before Bevy's 32 bits wrap.
pub(crate) struct ChangeTicks(Cell<u64>);

impl Default for ChangeTicks {
    /// Each world counts in a range of its own. So a stamp from another one, or the zero from a load, is very old.
    fn default() -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(1);
        Self(Cell::new(WORLDS.fetch_add(1, Ordering::Relaxed) << 46))
    }
}

impl ChangeTicks {
    /// Has to be given the present tick at least once each time that wraps.
    pub(crate) fn widen(&self, tick: Tick) -> u64 {
        self.0.update(|wide| wide + u64::from(tick.get().wrapping_sub(wide as u32)));
        self.0.get()
    }

    /// Runs `work`, for which what came after the stamp `last_run` has changed. Returns the stamp of this run.
    ///
    /// With no last run, what has changed is the same as for the caller.
    pub(crate) fn run_since(&self, last_run: Option<u64>, world: &mut World, work: impl FnOnce(&mut World)) -> u64 {
        let now = self.widen(world.change_tick());
        let tick_of = |stamp| Tick::new((now - now.wrapping_sub(stamp).min(MAX_CHANGE_AGE.into())) as u32);
        world.last_change_tick_scope(last_run.map_or(world.last_change_tick(), tick_of), work);
        self.widen(world.increment_change_tick())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_goes_on_when_bevys_wraps() {
        let ticks = ChangeTicks::default();
        let before = ticks.widen(Tick::new(u32::MAX - 1));
        assert_eq!(ticks.widen(Tick::new(3)), before + 5);
    }
}
