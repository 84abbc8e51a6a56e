//! Saves of a [`Task`], and the parts of its time that a scheduler shares.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Error, Persist, Reader, Writer};
use crate::script::Yieldable;
use crate::task::{Stage, Task};
use crate::time::{Alarm, Clock, Wakes};

/// A clock that asked for more fixed passes than this in a second would hang the game.
const MAX_FIXED_PASSES: u32 = 1_000_000;

pub(crate) fn check_clock(clock: &Clock) -> Result<(), Error> {
    if !clock.is_valid() {
        return Err(Error::corrupt("its clock is negative, not a number, or has no fixed step"));
    }
    match { *clock }.advance(1.0, 1.0) {
        ..=MAX_FIXED_PASSES => Ok(()),
        passes => Err(Error::corrupt(format_args!("its clock asks for an absurd {passes} fixed passes a second"))),
    }
}

pub(crate) fn wakes_of(alarms: &[Alarm]) -> Wakes {
    let mut wakes = Wakes::NEVER;
    alarms.iter().for_each(|&alarm| wakes.add(alarm));
    wakes
}

impl<C: Yieldable<W, Pending: Persist> + Persist, W> Persist for Task<C, W> {
    fn key() -> String {
        C::key()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field("clock", &self.clock)?;
        record.field("yielded", &self.alarm)?;
        record.field("wait", &self.wakes.alarms().collect::<Vec<_>>())?;
        match &self.stage {
            Stage::Ended => Ok(()),
            _ if self.poisoned => Err(Error::unsaveable("the task has failed; call `stop` first, to run its cleanups")),
            Stage::Unstarted(call) => record.child("spawned", call),
            Stage::Running(pending) => record.child("run", pending),
        }
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let (clock, alarm) = (record.field("clock")?, record.field("yielded")?);
        check_clock(&clock)?;
        let wakes = wakes_of(&record.field::<Vec<_>>("wait")?);
        let stage = match (record.has("run"), record.has("spawned")) {
            (true, _) => Stage::Running(record.child("run")?),
            (_, true) => Stage::Unstarted(record.child("spawned")?),
            _ => Stage::Ended,
        };
        Ok(Self { stage, clock, alarm, wakes, poisoned: false })
    }
}
