//! The random scenario, written once for any engine. One generator makes every choice, so the first difference in
//! behaviour shows in the trace.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use coroutine_runtime::{Outcome, Status};

/// Every span is a whole number of these, so that the model needs no rounding.
pub const TICK: f32 = 1.0 / 128.0;
pub const FIXED_STEP: i64 = 4;
pub const GROUPS: usize = 3;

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
    /// Removes a group, and makes a new one in its place.
    RenewGroup(usize),
    Emit(u32),
    /// In halves.
    Scale(i64),
}

#[derive(Clone, Copy, Debug)]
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
#[derive(Clone, Copy, Debug)]
#[expect(dead_code, reason = "the fields are read through `Debug`")]
pub enum Heard {
    Nothing,
    Ended(Outcome),
    Event(u32),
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
    /// Returns the call's `bool`, or whether it was `Ok`, or else `true`.
    fn apply(&self, action: Action) -> bool;
    fn status(&self, who: Who) -> Option<Status>;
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
}

impl Stage {
    pub fn new(seed: u64) -> Self {
        Self { trace: Vec::new(), rng: fastrand::Rng::with_seed(seed), made: 0, known: Vec::new(), depth: 0 }
    }

    fn target(&mut self) -> Option<Who> {
        let recent = &self.known[self.known.len().saturating_sub(12)..];
        self.rng.choice(recent).copied()
    }

    fn role(&mut self) -> Role {
        self.made += 1;
        Role { who: self.made - 1, kind: self.rng.u8(..3), group: self.rng.bool().then(|| self.rng.usize(..GROUPS)) }
    }

    fn action(&mut self) -> Option<Action> {
        Some(match self.rng.u32(..100) {
            0..8 => Action::Register(self.role(), self.rng.bool()),
            8..18 => Action::Execute(self.role()),
            18..24 => Action::Spawn(self.role()),
            24..31 => Action::Start(self.target()?),
            31..37 => Action::Restart(self.target()?),
            37..48 => Action::Pause(self.target()?),
            48..68 => Action::Continue(self.target()?),
            68..73 => Action::Stop(self.target()?),
            73..75 => Action::Unregister(self.target()?),
            75..86 => Action::PauseGroup(self.rng.usize(..GROUPS), self.rng.u32(..3) == 0),
            86..95 => Action::Emit(self.rng.u32(..1000)),
            95..98 => Action::Scale([0, 1, 2, 2, 4][self.rng.usize(..5)]),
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
        match self.rng.u32(..13) {
            0..3 => Leaf::NextFrame,
            3 => Leaf::Frames(self.rng.u32(..5)),
            4 => Leaf::Secs(span),
            5 => Leaf::RealSecs(span),
            6 | 7 => Leaf::Interval(span),
            8 => Leaf::Fixed,
            9 => Leaf::EndOfFrame,
            10 => Leaf::Event,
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
        with(|stage| stage.trace.push(format!("{action:?}")));
        let answer = engine.apply(action);
        if let Action::Register(role, _) | Action::Execute(role) | Action::Spawn(role) = action {
            with(|stage| stage.introduce(role.who));
        }
        let status = with(Stage::target).map(|who| (who, engine.status(who)));
        with(|stage| stage.trace.push(format!("-> {answer}, {} in all, {status:?}", engine.len())));
    }
    with(|stage| stage.depth -= 1);
}

pub fn frame() {
    improvise("between frames".into(), 6);
    let ticks = with(|stage| if stage.rng.u32(..30) == 0 { stage.rng.i64(0..1000) } else { stage.rng.i64(0..5) });
    engine().expect("a performance is on").tick(2 * ticks);
}

pub fn step(who: Who, frame: u64, dt: f32, cue: Cue) -> Plan {
    with(|stage| stage.introduce(who));
    improvise(format!("{who} runs in frame {frame}, dt {}, after {cue:?}", dt / TICK), 2);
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
