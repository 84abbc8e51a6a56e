//! Filing a coroutine under what it waits for, and freezing that wait for a pause.

use super::Table;
use super::entry::{Entry, Flags, Life, Place, Waiting};
use super::queue::{Turn, TurnOwner};
use crate::scheduler::Outcome;
use crate::time::{Alarm, AlarmSet, Nanos, Pass, Request, Shift, Wait, Wakeup};

/// What became of a coroutine that yielded.
pub enum Suspension {
    Filed,
    /// It was paused while executing, so its state has to be frozen too.
    Frozen(Shift),
    /// It was stopped or restarted while executing.
    Stopped,
    Failed(&'static str),
}

/// The two reasons to be paused. A run goes on only while it has neither.
#[derive(Clone, Copy)]
pub enum Pause {
    Own,
    Group,
}

impl Table {
    /// What a run waits for. If it is paused, each deadline holds what it has left.
    #[inline]
    pub fn wakeup(&self, slot: u32) -> Wakeup {
        match self.entries[slot].waiting() {
            Waiting::For(alarm) => Wakeup::One(alarm),
            Waiting::NextUpdate => Wakeup::One(Alarm::Frame(self.frame_of_next_turn(slot))),
            Waiting::Mixed => self.mixed.wakeup(slot),
        }
    }

    /// The deadline that the executing coroutine woke at, if that was a plain `Interval`'s.
    pub fn interval_deadline(&self) -> Option<Nanos> {
        self.last_interval(self.executing()?)
    }

    #[inline]
    pub(super) fn last_interval(&self, slot: u32) -> Option<Nanos> {
        let entry = &self.entries[slot];
        match entry.is_mixed().then(|| self.mixed.wakeup(slot)) {
            Some(Wakeup::One(alarm)) => alarm.interval_deadline(),
            _ => entry.interval_deadline(),
        }
    }

    /// Replaces the wait of an entry that is in no bag.
    #[inline]
    pub(super) fn set_wakeup(&mut self, slot: u32, wakeup: Wakeup) {
        self.forget_mixed(slot);
        let entry = &mut self.entries[slot];
        let is_on_own_clock = |alarm| entry.has_own_clock() && matches!(alarm, Alarm::Scaled(_) | Alarm::Interval(_));
        let waiting = match wakeup {
            Wakeup::One(alarm) if !is_on_own_clock(alarm) => Waiting::For(alarm),
            _ => {
                self.mixed.add(slot, wakeup);
                Waiting::Mixed
            }
        };
        entry.set_waiting(waiting);
    }

    #[inline(always)]
    pub(super) fn forget_mixed(&mut self, slot: u32) {
        let entry = &mut self.entries[slot];
        if entry.is_mixed() {
            entry.set_waiting(Waiting::For(Alarm::Never));
            self.mixed.remove(slot);
        }
    }

    /// Files an entry that is in no list under its wait.
    pub(super) fn file(&mut self, slot: u32) {
        match self.entries[slot].waiting() {
            Waiting::For(alarm) if !self.rings_next_update(alarm) => {
                self.sleepers.insert(slot, &mut self.entries[slot], alarm, &self.clock.time);
            }
            Waiting::For(_) | Waiting::NextUpdate => self.enqueue(slot, true),
            Waiting::Mixed => self.mixed.file(slot, self.clock_of(slot), &self.clock.time),
        }
    }

    #[inline]
    pub(super) fn rings_next_update(&self, alarm: Alarm) -> bool {
        match alarm {
            Alarm::Frame(frame) => frame <= self.updated_frame.saturating_add(1),
            alarm => alarm == Alarm::Always,
        }
    }

    /// Files an entry for the next update pass to begin.
    #[inline(always)]
    fn enqueue(&mut self, slot: u32, needs_check: bool) {
        let (slots, entry) = (self.entries.len(), &mut self.entries[slot]);
        let turn = Turn::new(entry.start(), entry.address(), TurnOwner::new(slot, needs_check));
        if self.progress.pass != Pass::Update && self.queue.try_append(turn, &self.order, slots) {
            entry.set_place(Place::UpdateQueue);
        } else {
            self.sleepers.insert(slot, entry, Alarm::Always, &self.clock.time);
        }
    }

    /// Takes an entry out of the list that it is in.
    #[inline]
    pub(super) fn unfile(&mut self, slot: u32) {
        match self.entries[slot].place() {
            Place::Nowhere | Place::FreeList(_) => return,
            Place::Bag(position) => self.sleepers.remove(&mut self.entries, position),
            Place::UpdateQueue | Place::PassQueue => self.dequeue(slot),
            Place::Rejoining => {}
        }
        self.entries[slot].set_place(Place::Nowhere);
    }

    /// Takes a run out of every list, timers included, and keeps its wait.
    pub(super) fn take_out(&mut self, slot: u32) {
        self.shift_wakeup(slot, &Shift::default());
    }

    /// Whether a slot has a run that is filed, and has no turn coming in any queue.
    pub(super) fn is_asleep(&self, slot: u32) -> bool {
        let entry = &self.entries[slot];
        let is_filed = entry.life() == Life::Live && !entry.has(Flags::PAUSED.union(Flags::EXECUTING));
        is_filed && matches!(entry.place(), Place::Nowhere | Place::Bag(_))
    }

    /// The short way to [`suspend`](Self::suspend) a run until the next frame. Refuses if more is to be done than that.
    #[inline]
    pub fn try_queue_for_next_frame(&mut self, slot: u32) -> bool {
        let entry = &mut self.entries[slot];
        if needs_full_suspend(entry) || self.updated_frame != self.clock.time.frame {
            return false;
        }
        entry.set(Flags::EXECUTING, false);
        entry.set_waiting(Waiting::NextUpdate);
        self.enqueue(slot, false);
        true
    }

    /// The same for `Wait::Secs`.
    #[inline(always)]
    pub fn try_sleep(&mut self, slot: u32, secs: f32) -> bool {
        let (entry, now) = (&mut self.entries[slot], &self.clock.time);
        let Ok(alarm @ Alarm::Scaled(_)) = Alarm::scaled(secs, now) else { return false };
        if needs_full_suspend(entry) || entry.has_own_clock() {
            return false;
        }
        entry.set(Flags::EXECUTING, false);
        entry.set_waiting(Waiting::For(alarm));
        self.sleepers.insert(slot, entry, alarm, now);
        true
    }

    /// Files a run that has been executing outside the queues under what it has just yielded.
    pub fn suspend(&mut self, slot: u32, request: &Request, last_interval: Option<Nanos>) -> Suspension {
        if self.entries[slot].has(Flags::STOP) {
            return Suspension::Stopped;
        }
        if let Err(reason) = self.begin_wait(slot, request, last_interval) {
            return Suspension::Failed(reason);
        }
        let entry = &mut self.entries[slot];
        entry.set(Flags::EXECUTING, false);
        if entry.has(Flags::PAUSED) {
            return Suspension::Frozen(self.freeze(slot));
        }
        self.file(slot);
        Suspension::Filed
    }

    /// Ends a turn in the queue that has yielded. Refuses if the user's code has to run before the next turn, or the
    /// queue has changed.
    #[inline(never)]
    pub(super) fn try_yield_turn(&mut self, turn: &mut Turn, request: &Request, last_interval: Option<Nanos>) -> bool {
        let slot = turn.slot();
        let is_held_up = self.entries[slot].has(Flags::HELD_UP) || self.progress.interrupted;
        if is_held_up || self.begin_wait(slot, request, last_interval).is_err() {
            return false;
        }
        let (entry, next_frame) = (&mut self.entries[slot], self.updated_frame.saturating_add(1));
        if self.progress.pass == Pass::Update && entry.waiting() == Waiting::For(Alarm::Frame(next_frame)) {
            entry.set_waiting(Waiting::NextUpdate);
            turn.set_needs_check(matches!(request, Request::Any(_)));
        } else {
            entry.set_place(Place::Nowhere);
            self.bury(turn);
            self.file(slot);
        }
        true
    }

    /// The short way to [`try_yield_turn`](Self::try_yield_turn), for the most common wait after the next frame.
    #[inline(always)]
    pub(super) fn try_sleep_turn(&mut self, turn: &mut Turn, secs: f32) -> bool {
        if !self.progress.interrupted && self.try_sleep(turn.slot(), secs) {
            self.bury(turn);
            return true;
        }
        self.try_yield_turn(turn, &Request::Wait(Wait::Secs(secs)), None)
    }

    /// Ends a turn in the queue whose run has returned. Refuses as [`try_yield_turn`](Self::try_yield_turn) does.
    #[inline(always)]
    pub(super) fn try_finish_turn(&mut self, turn: &mut Turn) -> bool {
        let slot = turn.slot();
        let entry = &mut self.entries[slot];
        let is_alone = !(self.signals.has_joins(slot) || self.groups.members.of(slot).is_some());
        let is_alone = is_alone && self.mail.len(slot) == 0;
        if entry.has(Flags::ALL) || entry.is_mixed() || self.progress.interrupted || !is_alone {
            return self.try_finish_any_turn(turn);
        }
        entry.set_place(Place::Nowhere);
        entry.vacate(slot, &mut self.first_free);
        self.len -= 1;
        self.bury(turn);
        true
    }

    #[inline(never)]
    fn try_finish_any_turn(&mut self, turn: &mut Turn) -> bool {
        let entry = &mut self.entries[turn.slot()];
        // Dropping unread mail runs the user's code.
        if entry.has(Flags::STOP) || self.progress.interrupted || self.mail.len(turn.slot()) > 0 {
            return false;
        }
        entry.set_place(Place::Nowhere);
        self.end_run(turn.slot(), Outcome::Finished);
        self.bury(turn);
        true
    }

    /// Sets the wait of a run that has yielded, and does not file it. An `Err` is why the run fails.
    #[inline(always)]
    fn begin_wait(&mut self, slot: u32, request: &Request, last_interval: Option<Nanos>) -> Result<(), &'static str> {
        let own = self.has_own_clock(slot).then(|| self.now_of(slot));
        let now = own.as_ref().unwrap_or(&self.clock.time);
        let wakeup = request.resolve(now, || last_interval.or_else(|| self.last_interval(slot)))?;
        self.set_next_wait(slot, request, wakeup);
        Ok(())
    }

    /// The rest of that, once `request` has been resolved.
    #[inline(always)]
    pub(super) fn set_next_wait(&mut self, slot: u32, request: &Request, wakeup: Wakeup) {
        if self.entries[slot].has(Flags::LISTENING) {
            // A plain wait trusts any wake-up, so a lost branch's subscription must not outlive this resume.
            self.sweep_subscriptions(slot, matches!(request, Request::Any(_)));
        }
        self.set_wakeup(slot, if let Wakeup::Any(alarms) = wakeup { self.simplify(slot, alarms) } else { wakeup });
    }

    fn simplify(&self, slot: u32, mut alarms: AlarmSet) -> Wakeup {
        if self.rings_next_update(Alarm::Frame(alarms.frame)) {
            // No timer can ring before the next update pass. One that is overdue can, after a pause.
            let if_overdue = |at: Nanos, now: Nanos| if at <= now { at } else { AlarmSet::UNSET };
            let now = self.now_of(slot);
            (alarms.scaled, alarms.real) = (if_overdue(alarms.scaled, now.scaled), if_overdue(alarms.real, now.real));
        }
        alarms.only().map_or(Wakeup::Any(alarms), Wakeup::One)
    }

    pub fn is_paused(&self, slot: u32, pause: Pause) -> bool {
        self.entries[slot].has(pause.flag())
    }

    /// Sets or clears one kind of pause. If that freezes or thaws the run, its state needs the returned shift too.
    pub fn set_pause(&mut self, slot: u32, pause: Pause, on: bool) -> Option<Shift> {
        let executing = self.is_executing(slot);
        let entry = &mut self.entries[slot];
        let was_paused = entry.has(Flags::PAUSED);
        entry.set(pause.flag(), on);
        if entry.life() != Life::Live || executing || entry.has(Flags::PAUSED) == was_paused {
            return None;
        }
        Some(if on { self.freeze(slot) } else { self.thaw(slot) })
    }

    fn freeze(&mut self, slot: u32) -> Shift {
        let shift = Shift::freeze(&self.now_of(slot));
        self.shift_wakeup(slot, &shift);
        shift
    }

    pub(super) fn thaw(&mut self, slot: u32) -> Shift {
        let now = self.now_of(slot);
        let shift = Shift::thaw(&now);
        let due = self.shift_wakeup(slot, &shift).is_due(&now);
        let may_have_news = now.pass == Pass::Update && self.entries[slot].has(Flags::LISTENING);
        self.waking.inspect(|waking| waking.repeat(self, slot));
        if !((due || may_have_news) && self.rejoin_pass(slot)) {
            self.file(slot);
        }
        shift
    }

    /// Unfiles an entry and moves its deadlines.
    pub(super) fn shift_wakeup(&mut self, slot: u32, shift: &Shift) -> Wakeup {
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

impl Pause {
    fn flag(self) -> Flags {
        match self {
            Self::Own => Flags::OWN_PAUSE,
            Self::Group => Flags::GROUP_PAUSE,
        }
    }
}

/// Whether suspending a run takes more than filing it under its new wait.
#[inline(always)]
fn needs_full_suspend(entry: &Entry) -> bool {
    entry.has(Flags::HELD_UP.union(Flags::LISTENING)) || entry.is_mixed()
}
