//! Checks the clock of a task or a scheduler that is being loaded.

use super::Error;
use crate::time::{Clock, Time};

/// A clock that asked for more fixed passes than this in a second would hang the game.
const MAX_FIXED_PASSES: u32 = 1_000_000;

pub(super) fn check_clock(clock: &Clock) -> Result<(), Error> {
    if !is_reachable(clock) {
        return Err(Error::corrupt("its clock is negative, not a number, or has no fixed step"));
    }
    match { *clock }.advance(1.0, 1.0) {
        ..=MAX_FIXED_PASSES => Ok(()),
        passes => Err(Error::corrupt(format_args!("its clock asks for an absurd {passes} fixed passes a second"))),
    }
}

/// Whether ticking could have led to `clock`.
fn is_reachable(clock: &Clock) -> bool {
    let Time { frame, scaled, real, dt, real_dt, .. } = clock.time;
    [frame, scaled, real, clock.unstepped].iter().all(|&count| count >= 0)
        && [dt, real_dt, clock.scale].iter().all(|&value| value >= 0.0)
        && clock.scale.is_finite()
        && (0.0..1.0).contains(&clock.carry)
        && clock.fixed_step > 0
}
