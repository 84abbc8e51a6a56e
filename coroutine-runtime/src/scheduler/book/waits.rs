//! Filing a coroutine under what it waits for, and freezing that wait for a pause.

use super::{Book, Flags, State};
use crate::time::{Alarm, AlarmSet, Nanos, Pass, Request, Shift, Wakeup};

/// What became of a coroutine that yielded.
pub enum Suspension {
    Filed,
    /// It was paused while executing, so its state has to be frozen too.
    Frozen(Shift),
    /// It was stopped or restarted while executing.
    Stopped,
    Failed(&'static str),
}

impl Book {
    pub fn wakeup(&self, slot: u32) -> Wakeup {
        let entry = &self.entries[slot];
        match entry.state {
            State::Mixed => Wakeup::Any(self.mixed.alarms(entry.at as u32)),
            State::EveryFrame => Wakeup::One(Alarm::Frame(self.frame_of_next_turn(slot))),
            _ => Wakeup::One(entry.alarm()),
        }
    }

    /// Sets the wait of an entry that is not filed.
    #[inline]
    pub fn set_wakeup(&mut self, slot: u32, wakeup: Wakeup) {
        let entry = &mut self.entries[slot];
        match wakeup {
            Wakeup::One(alarm) => entry.set_alarm(alarm),
            Wakeup::Any(alarms) => (entry.state, entry.at) = (State::Mixed, self.mixed.add(slot, alarms).into()),
        }
    }

    /// Files an entry under its wait.
    #[inline]
    pub fn file(&mut self, slot: u32) {
        let entry = &self.entries[slot];
        let alarm = entry.alarm();
        match self.pass_for(alarm) {
            Some(pass) => self.enqueue(slot, pass),
            None if entry.state == State::Mixed => self.mixed.file(entry.at as u32, &self.clock.time),
            None => self.wheels.insert(&mut self.entries, slot, alarm, &self.clock.time),
        }
    }

    /// The kind of pass whose very next run is the one that `alarm` rings in.
    #[inline]
    fn pass_for(&self, alarm: Alarm) -> Option<Pass> {
        match alarm {
            Alarm::Frame(frame) if frame <= self.updated_frame.saturating_add(1) => Some(Pass::Update),
            Alarm::Always => Some(Pass::Update),
            Alarm::Fixed => Some(Pass::Fixed),
            Alarm::EndOfFrame => Some(Pass::EndOfFrame),
            _ => None,
        }
    }

    /// Takes an entry out of every list. A mixed one forgets its wait.
    #[inline]
    pub(super) fn unfile(&mut self, slot: u32) {
        self.dequeue(slot);
        self.forget_mixed(slot);
    }

    #[inline]
    fn forget_mixed(&mut self, slot: u32) {
        let entry = &mut self.entries[slot];
        if entry.state == State::Mixed {
            entry.state = State::Never;
            self.mixed.remove(entry.at as u32);
        }
    }

    /// The short way to file a run whose first wait is the next frame. Refuses if more is to be done than that.
    #[inline(always)]
    pub fn queue_newcomer(&mut self, slot: u32) -> bool {
        let (entry, frame) = (&mut self.entries[slot], self.clock.time.frame);
        if entry.flags.any(Flags::EVENTFUL) || self.updated_frame != frame {
            return false;
        }
        entry.flags.set(Flags::EXECUTING, false);
        entry.set_alarm(Alarm::Frame(frame.saturating_add(1)));
        self.enqueue(slot, Pass::Update);
        true
    }

    /// Files the executing coroutine in `slot` under what it has just yielded.
    #[inline]
    pub fn suspend(&mut self, slot: u32, request: &Request, last_interval: Option<Nanos>) -> Suspension {
        let entry = &mut self.entries[slot];
        let (flags, now) = (entry.flags, &self.clock.time);
        if flags.any(Flags::STOP) {
            return Suspension::Stopped;
        }
        let wakeup = match request.resolve(now, || last_interval.or(entry.alarm().interval_deadline())) {
            Ok(Wakeup::Any(alarms)) => self.simplify(alarms),
            Ok(wakeup) => wakeup,
            Err(reason) => return Suspension::Failed(reason),
        };
        self.entries[slot].flags.set(Flags::EXECUTING, false);
        if flags.any(Flags::LISTENING) {
            // A plain wait trusts any wake-up, so a lost branch's subscription must not outlive this resume.
            self.sweep_subscriptions(slot, matches!(request, Request::Any(_)));
        }
        self.forget_mixed(slot);
        self.set_wakeup(slot, wakeup);
        if flags.any(Flags::PAUSED) {
            return Suspension::Frozen(self.freeze(slot));
        }
        // One that is linked is having its turn in the pass. If it wants the next such pass, it is in place.
        let same_queue = matches!(wakeup, Wakeup::One(alarm) if self.pass_for(alarm) == Some(self.progress.pass));
        if !(same_queue && self.entries.is_linked(slot)) {
            self.dequeue(slot);
            self.file(slot);
        }
        Suspension::Filed
    }

    fn simplify(&self, mut alarms: AlarmSet) -> Wakeup {
        if self.pass_for(Alarm::Frame(alarms.frame)).is_some() {
            // No timer can ring before the next update pass.
            (alarms.scaled, alarms.real) = (AlarmSet::UNSET, AlarmSet::UNSET);
        }
        let mut each = alarms.iter();
        match (each.next(), each.next()) {
            (only, None) => Wakeup::One(only.unwrap_or(Alarm::Never)),
            _ => Wakeup::Any(alarms),
        }
    }

    /// Sets or clears one kind of pause. If that freezes or thaws the run, its state needs the returned shift too.
    pub fn set_pause(&mut self, slot: u32, kind: Flags, on: bool) -> Option<Shift> {
        let executing = self.is_executing(slot);
        let entry = &mut self.entries[slot];
        let was_paused = entry.flags.any(Flags::PAUSED);
        entry.flags.set(kind, on);
        if !entry.is_live() || executing || entry.flags.any(Flags::PAUSED) == was_paused {
            return None;
        }
        Some(if on { self.freeze(slot) } else { self.thaw(slot) })
    }

    fn freeze(&mut self, slot: u32) -> Shift {
        let shift = Shift::freeze(&self.clock.time);
        self.shift_wakeup(slot, &shift);
        shift
    }

    fn thaw(&mut self, slot: u32) -> Shift {
        let shift = Shift::thaw(&self.clock.time);
        let now = self.clock.view(self.progress.pass);
        let due = match self.shift_wakeup(slot, &shift) {
            Wakeup::One(Alarm::Always) => now.pass == Pass::Update,
            Wakeup::One(alarm) => alarm.is_due(&now),
            Wakeup::Any(alarms) => alarms.iter().any(|alarm| alarm.is_due(&now)),
        };
        let may_have_news = now.pass == Pass::Update && self.entries[slot].flags.any(Flags::LISTENING);
        self.repeat_answers(slot);
        if !((due || may_have_news) && self.rejoin_pass(slot)) {
            self.file(slot);
        }
        shift
    }

    /// Unfiles an entry and moves its deadlines.
    fn shift_wakeup(&mut self, slot: u32, shift: &Shift) -> Wakeup {
        let shifted = |mut alarm: Alarm| {
            alarm.shift(shift);
            alarm
        };
        let wakeup = match self.wakeup(slot) {
            Wakeup::One(alarm) => Wakeup::One(shifted(alarm)),
            Wakeup::Any(alarms) => Wakeup::Any(alarms.iter().map(shifted).collect()),
        };
        self.unfile(slot);
        self.set_wakeup(slot, wakeup);
        wakeup
    }
}
