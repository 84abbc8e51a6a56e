//! The contract, as plainly as it can be run: one map of coroutines, all of which every pass scans.

mod waits;

use std::cell::{RefCell, RefMut};
use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::ops::Range;

use coroutine_runtime::{Order, Outcome, Status};

use self::waits::{Carry, Waiting};
use crate::stage::{self, Action, Cue, Engine, FIXED_STEP, GROUPS, Plan, Role, TICK, Who};

const KIND_WITH_FINALLY: u8 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Fixed,
    Update,
    EndOfFrame,
}

struct Coroutine {
    kind: u8,
    group: Option<usize>,
    registered: bool,
    /// Its place in start order, or 0 if it has never been started.
    serial: u64,
    last: Option<Outcome>,
    run: Option<Run>,
}

#[derive(Default)]
struct Run {
    begun: bool,
    waiting: Option<Waiting>,
    paused: bool,
    executing: bool,
    stop: bool,
    restart: bool,
}

#[derive(Default)]
struct State {
    all: BTreeMap<Who, Coroutine>,
    serials: u64,
    kinds_started: Vec<u8>,
    /// Whether each group ever made is paused, and which of them the scenario now uses.
    group_paused: Vec<bool>,
    groups: [usize; GROUPS],
    owed: Vec<Who>,
    /// Owed too, and in line behind a cleanup that is running.
    claimed: BTreeSet<Who>,
    events: Vec<u32>,
    published: usize,
    audible: Range<usize>,
    frame: u64,
    dt: i64,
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
            (Some(run), _) if run.paused || co.group.is_some_and(|group| self.group_paused[group]) => Status::Paused,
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
        let groups = std::array::from_fn(|index| index);
        let state = State { halves: 2, groups, group_paused: vec![false; GROUPS], ..State::default() };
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
        let co = Coroutine { kind: role.kind, group, registered, serial: 0, last: None, run: None };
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
            drop(state);
            self.resume(who, Cue::Top, Carry::default());
        }
    }

    /// Runs a coroutine until it waits or ends.
    fn resume(&self, who: Who, mut cue: Cue, mut carry: Carry) {
        let mut state = self.state();
        let (frame, dt) = (state.frame, if state.pass == Some(Pass::Fixed) { FIXED_STEP } else { state.dt });
        let (kind, run) = (state.co(who).kind, state.run(who));
        (run.executing, run.begun, run.waiting) = (true, true, None);
        drop(state);
        loop {
            let plan = stage::step(who, frame, dt as f32 * TICK, cue);
            let mut waiting = match plan {
                Plan::One(leaf) => Waiting::new(plan, &[leaf]),
                Plan::Race(leaves) | Plan::All(leaves) => Waiting::new(plan, &leaves),
                Plan::Finish | Plan::ReturnErr | Plan::Panic => break self.leave(who, kind, plan),
            };
            if self.state().run(who).stop {
                break self.end(who, Outcome::Stopped, true, kind == KIND_WITH_FINALLY);
            }
            let polled = waiting.poll(&mut self.state(), who, &mut carry);
            match polled {
                Err(_) => break self.end(who, Outcome::Failed, true, kind == KIND_WITH_FINALLY),
                Ok(Some(result)) => cue = result,
                Ok(None) => {
                    let mut state = self.state();
                    let run = state.run(who);
                    (run.executing, run.waiting) = (false, Some(waiting));
                    break;
                }
            }
        }
        self.pay_cleanups();
    }

    /// The body returns or unwinds, so its guard drops while it is still executing.
    fn leave(&self, who: Who, kind: u8, plan: Plan) {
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
        self.end(who, outcome, false, kind == KIND_WITH_FINALLY && panicked);
    }

    fn end(&self, who: Who, outcome: Outcome, holds_guard: bool, owes_cleanup: bool) {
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
    }

    fn pay_cleanups(&self) {
        while !self.state().owed.is_empty() {
            let owed = mem::take(&mut self.state().owed);
            self.state().claimed.extend(&owed);
            owed.into_iter().for_each(|who| self.pay_claimed(who));
        }
    }

    fn pay_claimed(&self, who: Who) {
        if self.state().claimed.remove(&who) {
            stage::clean_up(who);
        }
    }

    fn stop(&self, who: Who) -> bool {
        let mut state = self.state();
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
        let members = state.all.iter().filter(|(_, co)| group.is_none() || co.group == group);
        let mut listed: Vec<_> = members.map(|(&who, co)| (co.serial, who)).collect();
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
            if let Some((cue, carry)) = self.poll(who, serial, pass) {
                self.resume(who, cue, carry);
            }
        }
        let mut state = self.state();
        (state.pass, state.audible) = (None, 0..0);
    }

    fn poll(&self, who: Who, serial: u64, pass: Pass) -> Option<(Cue, Carry)> {
        let mut state = self.state();
        if state.status(who) != Some(Status::Running) || state.co(who).serial != serial {
            return None;
        }
        let Some(mut waiting) = state.run(who).waiting.take() else {
            return (pass == Pass::Update).then_some((Cue::Top, Carry::default()));
        };
        let mut carry = Carry::default();
        let cue = waiting.poll(&mut state, who, &mut carry).ok().flatten();
        state.run(who).waiting = Some(waiting);
        cue.map(|cue| (cue, carry))
    }
}

impl Engine for Naive {
    fn apply(&self, action: Action) -> bool {
        let groups = self.state().groups;
        match action {
            Action::Start(who) | Action::Restart(who) if !self.state().is_registered(who) => return false,
            Action::Pause(who) => return self.set_pause(who, true),
            Action::Continue(who) => return self.set_pause(who, false),
            Action::Stop(who) => return self.stop(who),
            Action::Unregister(who) => return self.unregister(who),
            Action::StopGroup(index) => return self.for_each(Some(groups[index]), |who| self.stop(who)),
            Action::PauseGroup(index, on) => {
                return mem::replace(&mut self.state().group_paused[groups[index]], on) != on;
            }
            Action::Register(role, _) | Action::Execute(role) | Action::Spawn(role) => self.create(role, action),
            Action::Start(who) => self.start(who, false),
            Action::Restart(who) => {
                self.stop(who);
                self.start(who, false);
            }
            Action::StopAll => _ = self.for_each(None, |who| self.stop(who)),
            Action::RenewGroup(index) => {
                let mut state = self.state();
                state.groups[index] = state.group_paused.len();
                state.group_paused.push(false);
                drop(state);
                self.for_each(Some(groups[index]), |who| self.unregister(who));
            }
            Action::Emit(value) => self.state().events.push(value),
            Action::Scale(halves) => self.state().halves = halves,
        }
        true
    }

    fn status(&self, who: Who) -> Option<Status> {
        self.state().status(who)
    }

    fn len(&self) -> usize {
        self.state().all.len()
    }

    fn tick(&self, real: i64) {
        let mut state = self.state();
        let scaled = real * state.halves / 2;
        let steps = (state.unstepped + scaled) / FIXED_STEP;
        (state.frame, state.dt, state.unstepped) = (state.frame + 1, scaled, (state.unstepped + scaled) % FIXED_STEP);
        for who in state.all.keys().copied().collect::<Vec<_>>() {
            if state.status(who) == Some(Status::Running) {
                state.run(who).waiting.iter_mut().for_each(|waiting| waiting.count_down(scaled, real));
            }
        }
        drop(state);
        (0..steps.min(16)).for_each(|_| self.run_pass(Pass::Fixed));
        self.run_pass(Pass::Update);
        self.run_pass(Pass::EndOfFrame);
    }
}
