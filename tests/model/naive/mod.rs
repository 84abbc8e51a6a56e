//! The contract, as plainly as it can be run: one map of coroutines, all of which every pass scans.

mod forward;
mod groups;
mod waits;

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;

use coroutine_runtime::{Order, Outcome, Status};

use self::groups::Group;
use self::waits::{Carry, Waiting};
use crate::stage::{
    self, Action, Answer, Cue, Engine, FIXED_STEP, GROUPS, MAILBOX_LIMIT, Mail, Plan, Reading, Role, Who,
};

const KIND_WITH_FINALLY: u8 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Fixed,
    Update,
    EndOfFrame,
}

/// The clocks and the pass, as one coroutine has them.
#[derive(Clone, Copy)]
struct Now {
    reading: Reading,
    pass: Option<Pass>,
    is_forwarded: bool,
}

struct Coroutine {
    kind: u8,
    group: Option<usize>,
    registered: bool,
    /// Its place in start order, or 0 if it has never been started.
    serial: u64,
    last: Option<Outcome>,
    run: Option<Run>,
    mail: Vec<Mail>,
}

#[derive(Default)]
struct Run {
    begun: bool,
    waiting: Option<Waiting>,
    paused: bool,
    executing: bool,
    stop: bool,
    restart: bool,
    /// The frames and the ticks that it has been fast-forwarded by.
    ahead: (u64, f64),
}

#[derive(Default)]
struct State {
    all: BTreeMap<Who, Coroutine>,
    serials: u64,
    kinds_started: Vec<u8>,
    /// Every group ever made, and which of them the scenario now uses.
    all_groups: Vec<Group>,
    groups: [usize; GROUPS],
    owed: Vec<Who>,
    /// Owed too, and in line behind a cleanup that is running.
    claimed: Vec<Who>,
    events: Vec<u32>,
    published: usize,
    audible: Range<usize>,
    frame: u64,
    dt: i64,
    real_dt: i64,
    elapsed: i64,
    halves: i64,
    unstepped: i64,
    pass: Option<Pass>,
    passes: u64,
}

impl State {
    fn co(&mut self, who: Who) -> &mut Coroutine {
        self.all.get_mut(&who).unwrap()
    }

    fn run(&mut self, who: Who) -> &mut Run {
        self.co(who).run.as_mut().unwrap()
    }

    fn status(&self, who: Who) -> Option<Status> {
        let co = self.all.get(&who)?;
        Some(match (&co.run, co.last) {
            (Some(run), _) if run.stop && !run.restart => Status::Stopped,
            (Some(run), _) if run.paused || co.group.is_some_and(|group| self.is_frozen(group)) => Status::Paused,
            (Some(_), _) => Status::Running,
            (None, None) => Status::Idle,
            (None, Some(Outcome::Finished)) => Status::Finished,
            (None, Some(Outcome::Failed)) => Status::Failed,
            (None, Some(_)) => Status::Stopped,
        })
    }

    fn is_live(&self, who: Who) -> bool {
        matches!(self.status(who), Some(Status::Running | Status::Paused))
    }

    fn is_registered(&self, who: Who) -> bool {
        self.all.get(&who).is_some_and(|co| co.registered)
    }

    fn now(&self, who: Who) -> Now {
        let co = &self.all[&who];
        let (frames, ticks) = co.run.as_ref().unwrap().ahead;
        let (rate, elapsed) = self.clock_of(co.group);
        let dt = rate * if self.pass == Some(Pass::Fixed) { FIXED_STEP } else { self.dt } as f64;
        let reading = Reading { frame: self.frame + frames, dt, elapsed: elapsed + ticks };
        Now { reading, pass: self.pass, is_forwarded: false }
    }

    /// Sends to all of `targets` that have not ended, or to none.
    fn send(&mut self, targets: Vec<Who>, mail: Mail) -> bool {
        let targets: Vec<_> = targets.into_iter().filter(|&who| self.takes_mail(who)).collect();
        let has_room = targets.iter().all(|who| self.all[who].mail.len() < MAILBOX_LIMIT);
        for who in targets {
            let mailbox = &mut self.co(who).mail;
            mailbox.extend((mailbox.len() < MAILBOX_LIMIT).then_some(mail));
        }
        has_room
    }

    fn takes_mail(&self, who: Who) -> bool {
        self.is_live(who) || self.status(who) == Some(Status::Idle)
    }

    fn begin_run(&mut self, who: Who, paused: bool) {
        self.serials += 1;
        let (serial, kind) = (self.serials, self.co(who).kind);
        self.co(who).serial = serial;
        self.co(who).run = Some(Run { paused, ..Run::default() });
        if !self.kinds_started.contains(&kind) {
            self.kinds_started.push(kind);
        }
    }

    fn end_run(&mut self, who: Who, outcome: Outcome) -> Run {
        self.tell_waiters(who, outcome);
        self.co(who).last = Some(outcome);
        let run = self.co(who).run.take().unwrap();
        self.co(who).mail.retain(|_| run.restart);
        self.all.retain(|&other, co| other != who || co.registered);
        run
    }
}

pub struct Naive {
    order: Order,
    state: RefCell<State>,
}

impl Naive {
    pub fn new(order: Order) -> Self {
        let mut state = State { halves: 2, ..State::default() };
        (0..GROUPS).for_each(|index| state.make_group(index));
        Self { order, state: RefCell::new(state) }
    }

    fn state(&self) -> RefMut<'_, State> {
        self.state.borrow_mut()
    }

    fn create(&self, role: Role, action: Action) {
        let group = role.group.map(|index| self.state().groups[index]);
        if matches!(action, Action::Execute(_)) {
            self.pay_cleanups();
        }
        if group.is_some_and(|group| !self.state().groups.contains(&group)) {
            return;
        }
        let registered = matches!(action, Action::Register(..));
        let co = Coroutine { kind: role.kind, group, registered, serial: 0, last: None, run: None, mail: Vec::new() };
        self.state().all.insert(role.who, co);
        match action {
            Action::Register(_, false) => {}
            Action::Spawn(_) => self.state().begin_run(role.who, false),
            _ => self.start(role.who, false),
        }
    }

    fn start(&self, who: Who, paused: bool) {
        self.pay_cleanups();
        self.pay_claimed(who);
        let mut state = self.state();
        let Some(co) = state.all.get_mut(&who) else { return };
        if let Some(run) = &mut co.run {
            run.restart = run.stop && co.registered;
        } else {
            state.begin_run(who, paused);
            let now = state.now(who);
            drop(state);
            self.resume(who, now, Cue::Top, Carry::default());
        }
    }

    /// Runs a coroutine until it waits or ends, and tells how it ended.
    fn resume(&self, who: Who, now: Now, mut cue: Cue, mut carry: Carry) -> Option<Outcome> {
        let mut state = self.state();
        let (kind, run) = (state.co(who).kind, state.run(who));
        (run.executing, run.begun, run.waiting) = (true, true, None);
        drop(state);
        let outcome = loop {
            let plan = stage::step(who, now.reading, cue);
            let mut waiting = match plan {
                Plan::One(leaf) => Waiting::new(plan, &[leaf]),
                Plan::Race(leaves) | Plan::All(leaves) => Waiting::new(plan, &leaves),
                Plan::Finish | Plan::ReturnErr | Plan::Panic => break Some(self.leave(who, kind, plan)),
            };
            if self.state().run(who).stop {
                break Some(self.end(who, Outcome::Stopped, true, kind == KIND_WITH_FINALLY));
            }
            let polled = waiting.poll(&mut self.state(), who, now, &mut carry);
            match polled {
                Err(_) => break Some(self.end(who, Outcome::Failed, true, kind == KIND_WITH_FINALLY)),
                Ok(Some(result)) => cue = result,
                Ok(None) => {
                    let mut state = self.state();
                    let run = state.run(who);
                    (run.executing, run.waiting) = (now.is_forwarded, Some(waiting));
                    break None;
                }
            }
        };
        self.pay_cleanups();
        outcome
    }

    /// The body returns or unwinds, so its guard drops while it is still executing.
    fn leave(&self, who: Who, kind: u8, plan: Plan) -> Outcome {
        stage::drop_guard(who);
        let panicked = matches!(plan, Plan::Panic);
        if kind == KIND_WITH_FINALLY && !panicked {
            stage::clean_up(who);
        }
        let outcome = match plan {
            Plan::Finish if self.state().run(who).stop => Outcome::Stopped,
            Plan::Finish => Outcome::Finished,
            _ => Outcome::Failed,
        };
        self.end(who, outcome, false, kind == KIND_WITH_FINALLY && panicked)
    }

    fn end(&self, who: Who, outcome: Outcome, holds_guard: bool, owes_cleanup: bool) -> Outcome {
        let run = self.state().end_run(who, outcome);
        if holds_guard {
            stage::drop_guard(who);
        }
        if owes_cleanup {
            self.state().owed.push(who);
        }
        if outcome == Outcome::Failed {
            self.pay_cleanups();
            stage::report_failure(who);
        }
        if run.restart {
            self.start(who, run.paused);
        }
        outcome
    }

    fn pay_cleanups(&self) {
        while !self.state().owed.is_empty() {
            let owed = mem::take(&mut self.state().owed);
            self.state().claimed.extend(&owed);
            owed.into_iter().for_each(|who| self.pay_claimed(who));
        }
    }

    fn pay_claimed(&self, who: Who) {
        let index = self.state().claimed.iter().position(|&other| other == who);
        if let Some(index) = index {
            self.state().claimed.remove(index);
            stage::clean_up(who);
        }
    }

    fn stop(&self, who: Who) -> bool {
        let mut state = self.state();
        state.all.get_mut(&who).into_iter().for_each(|co| co.mail.clear());
        if !state.is_live(who) {
            return false;
        }
        let (kind, run) = (state.co(who).kind, state.run(who));
        if run.executing {
            (run.stop, run.restart, run.paused) = (true, false, false);
        } else {
            let begun = run.begun;
            drop(state);
            self.end(who, Outcome::Stopped, begun, begun && kind == KIND_WITH_FINALLY);
        }
        true
    }

    fn unregister(&self, who: Who) -> bool {
        let mut state = self.state();
        let was_registered = state.all.get_mut(&who).is_some_and(|co| mem::take(&mut co.registered));
        if was_registered && state.co(who).run.is_none() {
            state.all.remove(&who);
            state.tell_waiters(who, Outcome::Stopped);
        }
        drop(state);
        self.stop(who) || was_registered
    }

    fn set_pause(&self, who: Who, on: bool) -> bool {
        let mut state = self.state();
        state.is_live(who) && mem::replace(&mut state.run(who).paused, on) != on
    }

    /// Visits a group's members, or all, in start order, skipping those who have been started again meanwhile.
    fn for_each(&self, group: Option<usize>, action: impl Fn(Who) -> bool) -> bool {
        let state = self.state();
        let members = group.map_or_else(|| state.all.keys().copied().collect(), |group| state.members(group));
        let mut listed: Vec<_> = members.into_iter().map(|who| (state.all[&who].serial, who)).collect();
        drop(state);
        listed.sort_unstable();
        let unchanged = |&(serial, who): &(u64, Who)| self.state().all.get(&who).is_some_and(|co| co.serial == serial);
        listed.into_iter().filter(unchanged).fold(false, |changed, (_, who)| action(who) | changed)
    }

    fn run_pass(&self, pass: Pass) {
        self.pay_cleanups();
        let mut state = self.state();
        (state.pass, state.passes) = (Some(pass), state.passes + 1);
        if pass == Pass::Update {
            state.audible = state.published..state.events.len();
            state.published = state.events.len();
        }
        let rank = |kind| state.kinds_started.iter().position(|&first| first == kind && self.order == Order::ByType);
        let mut listed: Vec<_> = state.all.iter().map(|(&who, co)| (rank(co.kind), co.serial, who)).collect();
        drop(state);
        listed.sort_unstable();
        for (_, serial, who) in listed {
            let mut state = self.state();
            if state.status(who) == Some(Status::Running) && state.co(who).serial == serial {
                let now = state.now(who);
                drop(state);
                self.take_turn(who, now);
            }
        }
        let mut state = self.state();
        (state.pass, state.audible) = (None, state.published..state.published);
    }

    /// Resumes a coroutine if its wait is over, and tells how it ended.
    fn take_turn(&self, who: Who, now: Now) -> Option<Outcome> {
        let (mut state, mut carry) = (self.state(), Carry::default());
        let cue = match state.run(who).waiting.take() {
            None => (now.pass == Some(Pass::Update)).then_some(Cue::Top),
            Some(mut waiting) => {
                let cue = waiting.poll(&mut state, who, now, &mut carry).ok().flatten();
                state.run(who).waiting = Some(waiting);
                cue
            }
        };
        drop(state);
        self.resume(who, now, cue?, carry)
    }

    fn call(&self, action: Action) -> bool {
        let groups = self.state().groups;
        match action {
            Action::Start(who) | Action::Restart(who) if !self.state().is_registered(who) => return false,
            Action::Pause(who) => return self.set_pause(who, true),
            Action::Continue(who) => return self.set_pause(who, false),
            Action::Stop(who) => return self.stop(who),
            Action::Unregister(who) => return self.unregister(who),
            Action::StopGroup(index) => return self.for_each(Some(groups[index]), |who| self.stop(who)),
            Action::PauseGroup(index, on) => {
                return mem::replace(&mut self.state().all_groups[groups[index]].paused, on) != on;
            }
            Action::HoldGroup(index, on) => {
                let holds = &mut self.state().all_groups[groups[index]].holds;
                return holds.checked_add_signed(if on { 1 } else { -1 }).map(|sum| *holds = sum).is_some();
            }
            Action::Send(who, mail) => {
                let mut state = self.state();
                return state.takes_mail(who) && state.send(vec![who], mail);
            }
            Action::SendToGroup(index, mail) => {
                let members = self.state().members(groups[index]);
                return self.state().send(members, mail);
            }
            Action::Register(role, _) | Action::Execute(role) | Action::Spawn(role) => self.create(role, action),
            Action::Start(who) => self.start(who, false),
            Action::Restart(who) => {
                self.stop(who);
                self.start(who, false);
            }
            Action::StopAll => _ = self.for_each(None, |who| self.stop(who)),
            Action::RenewGroup(index) => {
                stage::within(index).for_each(|index| self.state().make_group(index));
                self.state().close_group(groups[index]);
                self.for_each(Some(groups[index]), |who| self.unregister(who));
                self.state().forget_group(groups[index]);
            }
            Action::Emit(value) => self.state().events.push(value),
            Action::Scale(halves) => self.state().halves = halves,
            Action::ScaleGroup(index, halves) => self.state().all_groups[groups[index]].halves = halves,
            Action::FastForward(..) => unreachable!("it has an answer of its own"),
        }
        true
    }
}

/// The passes of a frame that adds `dt` to the time that no fixed pass has covered.
fn passes(unstepped: &mut i64, dt: i64) -> impl Iterator<Item = Pass> + use<> {
    let steps = (*unstepped + dt) / FIXED_STEP;
    *unstepped = (*unstepped + dt) % FIXED_STEP;
    (0..steps.min(16)).map(|_| Pass::Fixed).chain([Pass::Update, Pass::EndOfFrame])
}

impl Engine for Naive {
    fn apply(&self, action: Action) -> Answer {
        match action {
            Action::FastForward(who, ticks) => Answer::Forwarded(self.fast_forward(who, ticks)),
            _ => Answer::Done(self.call(action)),
        }
    }

    fn status(&self, who: Who) -> (Option<Status>, usize) {
        let state = self.state();
        (state.status(who), state.all.get(&who).map_or(0, |co| co.mail.len()))
    }

    fn len(&self) -> usize {
        self.state().all.len()
    }

    fn tick(&self, real: i64) {
        let mut state = self.state();
        let scaled = real * state.halves / 2;
        (state.frame, state.dt, state.real_dt, state.elapsed) = (state.frame + 1, scaled, real, state.elapsed + scaled);
        state.advance_groups();
        for who in state.all.keys().copied().collect::<Vec<_>>() {
            if state.status(who) == Some(Status::Running) {
                let own = state.now(who).reading.dt;
                state.run(who).waiting.iter_mut().for_each(|waiting| waiting.count_down(own, real as f64));
            }
        }
        let passes = passes(&mut state.unstepped, scaled);
        drop(state);
        passes.for_each(|pass| self.run_pass(pass));
    }
}
