//! The random scenario, written once for any engine. One generator makes every choice, so the first difference in
//! behaviour shows in the trace.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use coroutine_runtime::{FastForward, Outcome, Status};
use serde::{Deserialize, Serialize};

/// Every span is a whole number of these, so that the model needs no rounding.
pub const TICK: f32 = 1.0 / 128.0;
pub const FIXED_STEP: i64 = 4;
pub const MAILBOX_LIMIT: usize = 3;
pub const GROUPS: usize = 4;
/// The group that each is inside. It comes earlier.
pub const PARENTS: [Option<usize>; GROUPS] = [None, Some(0), Some(1), None];

/// A group and those inside it, outermost first.
pub fn within(root: usize) -> impl Iterator<Item = usize> {
    (0..GROUPS).filter(move |&group| std::iter::successors(Some(group), |&inner| PARENTS[inner]).any(|it| it == root))
}

/// Coroutines are numbered in the order that they are made.
pub type Who = usize;

#[derive(Clone, Copy, Debug)]
pub struct Role {
    pub who: Who,
    /// Picks one of three script types. The last has a `finally`.
    pub kind: u8,
    pub group: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Register(Role, bool),
    Execute(Role),
    Spawn(Role),
    Start(Who),
    Restart(Who),
    Pause(Who),
    Continue(Who),
    Stop(Who),
    Unregister(Who),
    StopAll,
    StopGroup(usize),
    PauseGroup(usize, bool),
    HoldGroup(usize, bool),
    /// In halves.
    ScaleGroup(usize, i64),
    /// Removes a group, and makes new ones in the place of it and those inside it.
    RenewGroup(usize),
    Emit(u32),
    /// In halves.
    Scale(i64),
    Send(Who, Mail),
    SendToGroup(usize, Mail),
    FastForward(Who, i64),
}

/// A value, which is sent as one of two types.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mail {
    pub is_signed: bool,
    pub value: u16,
}

/// What a coroutine reads from its clocks, in ticks.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub frame: u64,
    pub dt: f64,
    pub elapsed: f64,
}

/// What a call returned.
#[derive(Clone, Copy, Debug)]
#[expect(dead_code, reason = "the fields are read through `Debug`")]
pub enum Answer {
    /// Its `bool`, or whether it was `Ok`, or else `true`.
    Done(bool),
    Forwarded(Option<FastForward>),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Leaf {
    NextFrame,
    Frames(u32),
    Secs(i64),
    RealSecs(i64),
    Interval(i64),
    Fixed,
    EndOfFrame,
    Join(Who),
    Event,
    /// Of the type that [`Mail::is_signed`] picks.
    Mail(bool),
}

/// What a coroutine does at the end of a step.
#[derive(Clone, Copy, Debug)]
pub enum Plan {
    Finish,
    ReturnErr,
    Panic,
    One(Leaf),
    Race([Leaf; 2]),
    All([Leaf; 2]),
}

/// What a leaf evaluated to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Heard {
    Nothing,
    Ended(Outcome),
    Event(u32),
    Mail(u16),
}

/// What a plan evaluated to.
#[derive(Clone, Copy, Debug)]
#[expect(dead_code, reason = "the fields are read through `Debug`")]
pub enum Cue {
    Top,
    One(Heard),
    Won(usize, Heard),
    Both([Heard; 2]),
}

pub trait Engine {
    fn apply(&self, action: Action) -> Answer;
    /// And how many values its mailbox holds.
    fn status(&self, who: Who) -> (Option<Status>, usize);
    fn len(&self) -> usize;
    fn tick(&self, ticks: i64);
}

#[derive(Clone)]
pub struct Stage {
    pub trace: Vec<String>,
    rng: fastrand::Rng,
    made: usize,
    /// Those whose ids have been seen, and so can be called on.
    known: Vec<Who>,
    depth: u32,
    /// The length of the latest frame.
    ticks: i64,
    /// How many removals of groups are under way.
    removals: u32,
}

impl Stage {
    pub fn new(seed: u64) -> Self {
        Self {
            trace: Vec::new(),
            rng: fastrand::Rng::with_seed(seed),
            made: 0,
            known: Vec::new(),
            depth: 0,
            ticks: 0,
            removals: 0,
        }
    }

    fn target(&mut self) -> Option<Who> {
        let recent = &self.known[self.known.len().saturating_sub(12)..];
        self.rng.choice(recent).copied()
    }

    fn role(&mut self) -> Role {
        self.made += 1;
        Role { who: self.made - 1, kind: self.rng.u8(..3), group: self.rng.bool().then(|| self.rng.usize(..GROUPS)) }
    }

    fn halves(&mut self) -> i64 {
        [0, 1, 2, 2, 4][self.rng.usize(..5)]
    }

    fn mail(&mut self) -> Mail {
        Mail { is_signed: self.rng.u32(..4) == 0, value: self.rng.u16(..1000) }
    }

    /// A fast-forward is left out where its frames would not be whole ticks, and where a group's clock has gone before
    /// its members have.
    fn fast_forward(&mut self) -> Option<Action> {
        let is_exact = (2..=32).contains(&self.ticks) && self.removals == 0;
        let ticks = if self.depth == 1 && self.rng.u32(..20) == 0 { 1500 } else { self.rng.i64(-1..24) };
        Some(Action::FastForward(self.target()?, ticks)).filter(|_| is_exact)
    }

    fn action(&mut self) -> Option<Action> {
        Some(match self.rng.u32(..150) {
            0..8 => Action::Register(self.role(), self.rng.bool()),
            8..18 => Action::Execute(self.role()),
            18..24 => Action::Spawn(self.role()),
            24..31 => Action::Start(self.target()?),
            31..37 => Action::Restart(self.target()?),
            37..48 => Action::Pause(self.target()?),
            48..68 => Action::Continue(self.target()?),
            68..73 => Action::Stop(self.target()?),
            73..75 => Action::Unregister(self.target()?),
            75..86 => Action::PauseGroup(self.rng.usize(..GROUPS), self.rng.u32(..4) == 0),
            86..95 => Action::Emit(self.rng.u32(..1000)),
            95..98 => Action::Scale(self.halves()),
            98..108 => Action::HoldGroup(self.rng.usize(..GROUPS), self.rng.u32(..7) == 0),
            108..115 => Action::ScaleGroup(self.rng.usize(..GROUPS), self.halves()),
            115..128 => Action::Send(self.target()?, self.mail()),
            128..132 => Action::SendToGroup(self.rng.usize(..GROUPS), self.mail()),
            132..148 => self.fast_forward()?,
            _ => match self.rng.u32(..5) {
                0 => Action::StopAll,
                1 | 2 => Action::StopGroup(self.rng.usize(..GROUPS)),
                _ => Action::RenewGroup(self.rng.usize(..GROUPS)),
            },
        })
    }

    fn leaf(&mut self) -> Leaf {
        // Now and then long enough for a coarser level of the timer wheel.
        let span = if self.rng.u32(..20) == 0 { self.rng.i64(1000..3000) } else { self.rng.i64(-1..20) };
        match self.rng.u32(..15) {
            0..3 => Leaf::NextFrame,
            3 => Leaf::Frames(self.rng.u32(..5)),
            4 => Leaf::Secs(span),
            5 => Leaf::RealSecs(span),
            6 | 7 => Leaf::Interval(span),
            8 => Leaf::Fixed,
            9 => Leaf::EndOfFrame,
            10 => Leaf::Event,
            11 | 12 => Leaf::Mail(self.rng.u32(..4) == 0),
            _ => self.target().map_or(Leaf::NextFrame, Leaf::Join),
        }
    }

    fn plan(&mut self) -> Plan {
        match self.rng.u32(..40) {
            0..3 => Plan::Finish,
            3 => Plan::ReturnErr,
            4 => Plan::Panic,
            5..12 => Plan::Race([self.leaf(), self.leaf()]),
            12..19 => Plan::All([self.leaf(), self.leaf()]),
            _ => Plan::One(self.leaf()),
        }
    }

    fn introduce(&mut self, who: Who) {
        if !self.known.contains(&who) {
            self.known.push(who);
        }
    }
}

thread_local! {
    /// Empty between performances, so that dropping a snapshot or a scheduler leaves no trace.
    static LIVE: RefCell<Option<(Rc<dyn Engine>, Stage)>> = const { RefCell::new(None) };
}

pub fn perform(engine: Rc<dyn Engine>, stage: Stage, work: impl FnOnce()) -> Stage {
    LIVE.set(Some((engine, stage)));
    let played = catch_unwind(AssertUnwindSafe(work));
    let (_, stage) = LIVE.take().expect("it was set above");
    assert!(played.is_ok(), "it panicked after\n{}", stage.trace[stage.trace.len().saturating_sub(40)..].join("\n"));
    stage
}

fn with<T>(work: impl FnOnce(&mut Stage) -> T) -> T {
    LIVE.with_borrow_mut(|live| work(&mut live.as_mut().expect("a performance is on").1))
}

fn engine() -> Option<Rc<dyn Engine>> {
    LIVE.with_borrow(|live| live.as_ref().map(|(engine, _)| engine.clone()))
}

/// Logs `line`, and then makes up to `most` random calls.
fn improvise(line: String, most: u32) {
    let Some(engine) = engine() else { return };
    let count = with(|stage| {
        stage.trace.push(line);
        stage.depth += 1;
        if stage.depth > 4 { 0 } else { stage.rng.u32(..=most) }
    });
    for action in (0..count).filter_map(|_| with(Stage::action)) {
        let removals = u32::from(matches!(action, Action::RenewGroup(_)));
        with(|stage| {
            stage.trace.push(format!("{action:?}"));
            stage.removals += removals;
        });
        let answer = engine.apply(action);
        with(|stage| stage.removals -= removals);
        if let Action::Register(role, _) | Action::Execute(role) | Action::Spawn(role) = action {
            with(|stage| stage.introduce(role.who));
        }
        let status = with(Stage::target).map(|who| (who, engine.status(who)));
        with(|stage| stage.trace.push(format!("-> {answer:?}, {} in all, {status:?}", engine.len())));
    }
    with(|stage| stage.depth -= 1);
}

pub fn frame() {
    improvise("between frames".into(), 6);
    let ticks = with(|stage| if stage.rng.u32(..30) == 0 { stage.rng.i64(0..1000) } else { stage.rng.i64(0..5) });
    with(|stage| stage.ticks = 2 * ticks);
    engine().expect("a performance is on").tick(2 * ticks);
}

pub fn step(who: Who, Reading { frame, dt, elapsed }: Reading, cue: Cue) -> Plan {
    with(|stage| stage.introduce(who));
    improvise(format!("{who} runs in frame {frame}, dt {dt}, at {elapsed}, after {cue:?}"), 2);
    with(|stage| {
        let plan = stage.plan();
        stage.trace.push(format!("{who} plans {plan:?}"));
        plan
    })
}

pub fn drop_guard(who: Who) {
    improvise(format!("{who} drops its guard"), 1);
}

pub fn clean_up(who: Who) {
    improvise(format!("{who} cleans up"), 1);
}

pub fn report_failure(who: Who) {
    with(|stage| stage.trace.push(format!("{who} failed")));
}
