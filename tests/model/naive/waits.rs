//! The model's waits: countdowns, which every frame decrements and every pass looks at.

use coroutine_runtime::Outcome;

use super::{Pass, State};
use crate::stage::{Cue, Heard, Leaf, Plan, Who};

#[derive(Clone, Copy)]
pub enum Branch {
    Unbegun(Leaf),
    Frames(i64),
    Scaled(i64),
    Real(i64),
    In(Pass),
    Join(Who),
    /// With the number of the pass during or after which the run ended.
    Joined(Outcome, u64),
    /// Holds the index of the first event that it may hear.
    Event(usize),
    Done(Heard),
}

#[derive(Clone)]
pub struct Waiting {
    pub plan: Plan,
    pub branches: Vec<Branch>,
}

pub struct WaitsOnItself;

impl Waiting {
    pub fn new(plan: Plan, leaves: &[Leaf]) -> Self {
        Self { plan, branches: leaves.iter().copied().map(Branch::Unbegun).collect() }
    }

    pub fn count_down(&mut self, scaled: i64, real: i64) {
        for branch in &mut self.branches {
            match branch {
                Branch::Frames(left) => *left -= 1,
                Branch::Scaled(left) => *left -= scaled,
                Branch::Real(left) => *left -= real,
                _ => {}
            }
        }
    }

    /// How late this is, if it is a plain `Interval`.
    pub fn lateness(&self) -> i64 {
        match (self.plan, self.branches[0]) {
            (Plan::One(Leaf::Interval(_)), Branch::Scaled(left)) => -left,
            _ => 0,
        }
    }

    /// The first event that it may hear, if it waits for one.
    pub fn next_event(&self) -> Option<usize> {
        self.branches.iter().find_map(|branch| if let Branch::Event(since) = *branch { Some(since) } else { None })
    }

    /// Moves each branch on, from the left, and gives the result if there is one.
    pub fn poll(&mut self, state: &mut State, who: Who, late: i64) -> Result<Option<Cue>, WaitsOnItself> {
        let late = if matches!(self.plan, Plan::One(_)) { late } else { 0 };
        for (index, branch) in self.branches.iter_mut().enumerate() {
            *branch = match *branch {
                Branch::Unbegun(leaf) => state.begin(leaf, who, late)?,
                begun => state.check(begun, who),
            };
            match (self.plan, *branch) {
                (Plan::One(_), Branch::Done(heard)) => return Ok(Some(Cue::One(heard))),
                (Plan::Race(_), Branch::Done(heard)) => return Ok(Some(Cue::Won(index, heard))),
                _ => {}
            }
        }
        Ok(if let [Branch::Done(a), Branch::Done(b)] = self.branches[..] { Some(Cue::Both([a, b])) } else { None })
    }
}

impl State {
    fn begin(&mut self, leaf: Leaf, who: Who, late: i64) -> Result<Branch, WaitsOnItself> {
        Ok(match leaf {
            Leaf::NextFrame | Leaf::Secs(..=0) | Leaf::RealSecs(..=0) | Leaf::Interval(..=0) => Branch::Frames(1),
            Leaf::Frames(count) => Branch::Frames(count.max(1).into()),
            Leaf::Secs(ticks) => Branch::Scaled(ticks),
            Leaf::RealSecs(ticks) => Branch::Real(ticks),
            Leaf::Interval(ticks) => Branch::Scaled((ticks - late).max(0)),
            Leaf::Fixed => Branch::In(Pass::Fixed),
            Leaf::EndOfFrame => Branch::In(Pass::EndOfFrame),
            Leaf::Join(target) if target == who => return Err(WaitsOnItself),
            Leaf::Join(target) => match self.all.get(&target) {
                None => Branch::Done(Heard::Ended(Outcome::Gone)),
                Some(co) => match co.last.filter(|_| co.run.is_none()) {
                    Some(outcome) => Branch::Done(Heard::Ended(outcome)),
                    None => Branch::Join(target),
                },
            },
            Leaf::Event => {
                let next_emitted = self.events.len();
                let since = *self.run(who).next_event.get_or_insert(next_emitted);
                self.check(Branch::Event(since), who)
            }
        })
    }

    fn check(&mut self, branch: Branch, who: Who) -> Branch {
        let updating = self.pass == Some(Pass::Update);
        Branch::Done(match branch {
            Branch::Frames(..=0) | Branch::Scaled(..=0) | Branch::Real(..=0) if updating => Heard::Nothing,
            Branch::In(pass) if self.pass == Some(pass) => Heard::Nothing,
            Branch::Joined(outcome, when) if updating && when < self.passes => Heard::Ended(outcome),
            Branch::Event(since) if self.audible.contains(&since.max(self.audible.start)) => {
                let index = since.max(self.audible.start);
                self.run(who).next_event = Some(index + 1);
                Heard::Event(self.events[index])
            }
            _ => return branch,
        })
    }

    pub fn tell_waiters(&mut self, target: Who, outcome: Outcome) {
        let waits = self.all.values_mut().filter_map(|co| co.run.as_mut()?.waiting.as_mut());
        for branch in waits.flat_map(|waiting| &mut waiting.branches) {
            if matches!(*branch, Branch::Join(awaited) if awaited == target) {
                *branch = Branch::Joined(outcome, self.passes);
            }
        }
    }
}
