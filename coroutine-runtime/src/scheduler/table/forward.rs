//! Taking a run out of the passes for a fast-forward, and putting it back.
//!
//! Meanwhile it counts as executing, and its deadlines are readings of a clock that the caller keeps.

use super::entry::Flags;
use super::signals::Answer;
use super::{Run, Table};
use crate::time::{Nanos, Request, Shift, Time};

impl Table {
    /// For a run that is neither paused nor executing.
    pub fn begin_forward(&mut self, slot: u32) -> Run {
        self.take_out(slot);
        self.entries[slot].set(Flags::EXECUTING, true);
        self.run_of(slot).expect("it has a run")
    }

    /// Whether it has been stopped or paused since.
    pub fn is_held_up(&self, slot: u32) -> bool {
        self.entries[slot].has(Flags::HELD_UP)
    }

    /// Whether the wait on an id with this ticket can end in the next update pass.
    pub fn is_answered(&self, ticket: u32) -> bool {
        self.signals.joins.lists[ticket].payload.answer != Answer::Unknown
    }

    /// Whether it may be waiting on an id or for an event.
    pub fn has_signal_subscriptions(&self, slot: u32) -> bool {
        self.signals.joins.tickets(slot).chain(self.signals.listeners.tickets(slot)).next().is_some()
    }

    /// The number that the next event will have.
    pub fn events_emitted(&self) -> u64 {
        self.signals.emitted
    }

    /// Lets its waits on ids end, as the beginning of an update pass does.
    pub fn deliver_answers(&mut self, slot: u32) {
        self.signals.joins.for_owner(slot, |joins, ticket| joins[ticket].payload.answer.deliver());
    }

    /// Sets the wait that it has yielded at the time `now`. An `Err` is why the run fails.
    pub fn wait_forwarded(
        &mut self,
        slot: u32,
        request: &Request,
        last_interval: Option<Nanos>,
        now: &Time,
    ) -> Result<(), &'static str> {
        let wakeup = request.resolve(now, || last_interval.or_else(|| self.last_interval(slot)))?;
        self.set_next_wait(slot, request, wakeup);
        Ok(())
    }

    /// Adds to the lead of a run that has come to `now`.
    pub fn note_forwarded(&mut self, slot: u32, now: &Time) {
        let began = self.now_of(slot);
        if now.frame != began.frame {
            self.add_lead(slot, &Shift::freeze(&began).then(&Shift::thaw(now)));
        }
    }

    /// Ends the fast-forward of a run that has come to `now`, and files it unless it is paused. Its state needs the
    /// returned shift.
    pub fn end_forward(&mut self, slot: u32, now: &Time) -> Shift {
        let frozen = Shift::freeze(now);
        self.shift_wakeup(slot, &frozen);
        let entry = &mut self.entries[slot];
        entry.set(Flags::EXECUTING, false);
        if entry.has(Flags::PAUSED) { frozen } else { frozen.then(&self.thaw(slot)) }
    }
}
