//! Saves of a [`Task`].

use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::Error;
use super::clock::check_clock;
use super::record::{Persist, Reader, Writer};
use super::wire::script;
use crate::protocol::{WorldKind, Yieldable};
use crate::task::{Stage, Task};
use crate::time::Alarm;

impl<C: Yieldable<W, Pending: Persist> + Persist, W, K: WorldKind<W>> Persist for Task<C, W, K> {
    fn key() -> String {
        C::key()
    }

    fn save(&self, record: &mut Writer<'_>) -> Result<(), Error> {
        record.field(script::CLOCK, &self.clock)?;
        record.field(script::YIELDED, &self.alarm)?;
        record.field(script::WAIT, &self.alarms.iter().collect::<Vec<_>>())?;
        record.optional(script::BEFORE_UPDATE, (self.is_before_update).then_some(true))?;
        record.optional(script::MAX_INSTANT_YIELDS, self.max_instant_yields)?;
        match &self.stage {
            Stage::Ended => Ok(()),
            _ if self.poisoned => Err(Error::unsaveable("the task has failed; call `stop` first, to run its cleanups")),
            Stage::Unstarted(call) => record.child(script::SPAWNED, call),
            Stage::Running(pending) => record.child(script::RUN, pending),
        }
    }

    fn load(record: &mut Reader<'_>) -> Result<Self, Error> {
        let (clock, alarm) = (record.field(script::CLOCK)?, record.field(script::YIELDED)?);
        check_clock(&clock)?;
        let alarms = record.field::<Vec<Alarm>>(script::WAIT)?.into_iter().collect();
        let is_before_update = record.optional(script::BEFORE_UPDATE)?.unwrap_or(false);
        let max_instant_yields = record.optional(script::MAX_INSTANT_YIELDS)?;
        let stage = match (record.has(script::RUN), record.has(script::SPAWNED)) {
            (true, _) => Stage::Running(record.child(script::RUN)?),
            (_, true) => Stage::Unstarted(record.child(script::SPAWNED)?),
            _ => Stage::Ended,
        };
        Ok(Self {
            stage,
            clock,
            alarm,
            alarms,
            is_before_update,
            max_instant_yields,
            poisoned: false,
            kind: PhantomData,
        })
    }
}
