//! The model's waits: countdowns, which every frame decrements and every pass looks at.

use coroutine_runtime::{Outcome, Status};

use super::{Now, Pass, State};
use crate::stage::{Cue, Heard, Leaf, Plan, Who};

#[derive(Clone, Copy)]
pub enum Branch {
    Unbegun(Leaf),
    Frames(i64),
    Scaled(f64),
    Beat(f64),
    Real(f64),
    In(Pass),
    Join(Who),
    /// With the number of the pass during or after which the run ended.
    Joined(Outcome, u64),
    /// Holds the index of the first event that it may hear.
    Event(usize),
    Mail(bool),
    Done(Heard),
}

#[derive(Clone)]
pub struct Waiting {
    pub plan: Plan,
    pub branches: Vec<Branch>,
}

pub struct WaitsOnItself;

/// What one wait hands to the next, until the coroutine suspends.
#[derive(Clone, Copy, Default)]
pub struct Carry {
    /// How late an `Interval` ended.
    late: f64,
    /// The first event that the next wait may hear.
    next_event: Option<usize>,
}

impl Carry {
    fn go_on_from(&mut self, event: usize) {
        self.next_event = self.next_event.max(Some(event));
    }
}

impl Waiting {
    pub fn new(plan: Plan, leaves: &[Leaf]) -> Self {
        Self { plan, branches: leaves.iter().copied().map(Branch::Unbegun).collect() }
    }

    pub fn count_down(&mut self, scaled: f64, real: f64) {
        for branch in &mut self.branches {
            match branch {
                Branch::Frames(left) => *left -= 1,
                Branch::Scaled(left) | Branch::Beat(left) => *left -= scaled,
                Branch::Real(left) => *left -= real,
                _ => {}
            }
        }
    }

    /// Whether frames alone can move it on.
    pub fn can_go_on(&self, state: &State, who: Who) -> bool {
        self.branches.iter().any(|branch| match *branch {
            Branch::Join(_) | Branch::Done(_) => false,
            Branch::Event(since) => since.max(state.audible.start) < state.events.len(),
            Branch::Mail(is_signed) => state.all[&who].mail.iter().any(|mail| mail.is_signed == is_signed),
            _ => true,
        })
    }

    /// Moves each branch on, from the left, and gives the result if there is one.
    pub fn poll(
        &mut self,
        state: &mut State,
        who: Who,
        now: Now,
        carry: &mut Carry,
    ) -> Result<Option<Cue>, WaitsOnItself> {
        let before = *carry;
        let mut won = None;
        for (index, branch) in self.branches.iter_mut().enumerate() {
            let waited = match *branch {
                Branch::Unbegun(leaf) => state.begin(leaf, who, before)?,
                begun => begun,
            };
            let is_new = matches!(branch, Branch::Unbegun(_));
            *branch =
                if is_new && !matches!(waited, Branch::Event(_)) { waited } else { state.check(waited, who, now) };
            match (waited, *branch) {
                (Branch::Beat(left), Branch::Done(_)) => carry.late = -left,
                (Branch::Event(since), Branch::Done(_)) => carry.go_on_from(since.max(state.audible.start) + 1),
                _ => {}
            }
            won = match (self.plan, *branch) {
                (Plan::One(_), Branch::Done(heard)) => Some(Cue::One(heard)),
                (Plan::Race(_), Branch::Done(heard)) => Some(Cue::Won(index, heard)),
                _ => continue,
            };
            break;
        }
        for branch in &self.branches {
            if let Branch::Event(since) = *branch {
                carry.go_on_from(since);
            }
        }
        Ok(if let [Branch::Done(a), Branch::Done(b)] = self.branches[..] { Some(Cue::Both([a, b])) } else { won })
    }
}

impl State {
    fn begin(&mut self, leaf: Leaf, who: Who, carry: Carry) -> Result<Branch, WaitsOnItself> {
        Ok(match leaf {
            Leaf::NextFrame | Leaf::Secs(..=0) | Leaf::RealSecs(..=0) | Leaf::Interval(..=0) => Branch::Frames(1),
            Leaf::Frames(count) => Branch::Frames(count.max(1).into()),
            Leaf::Secs(ticks) => Branch::Scaled(ticks as f64),
            Leaf::RealSecs(ticks) => Branch::Real(ticks as f64),
            Leaf::Interval(ticks) => Branch::Beat((ticks as f64 - carry.late).max(0.0)),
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
            Leaf::Event => Branch::Event(carry.next_event.unwrap_or(self.events.len())),
            Leaf::Mail(is_signed) => self.take_mail(who, is_signed),
        })
    }

    fn take_mail(&mut self, who: Who, is_signed: bool) -> Branch {
        let is_paused = self.status(who) == Some(Status::Paused);
        let mailbox = &mut self.co(who).mail;
        let oldest = mailbox.iter().position(|mail| mail.is_signed == is_signed && !is_paused);
        oldest.map_or(Branch::Mail(is_signed), |index| Branch::Done(Heard::Mail(mailbox.remove(index).value)))
    }

    fn check(&mut self, branch: Branch, who: Who, now: Now) -> Branch {
        let updating = now.pass == Some(Pass::Update);
        Branch::Done(match branch {
            Branch::Frames(..=0) | Branch::Scaled(..=0.0) | Branch::Beat(..=0.0) | Branch::Real(..=0.0) if updating => {
                Heard::Nothing
            }
            Branch::In(pass) if now.pass == Some(pass) => Heard::Nothing,
            Branch::Joined(outcome, when) if updating && (when < self.passes || now.is_forwarded) => {
                Heard::Ended(outcome)
            }
            Branch::Mail(is_signed) if updating => return self.take_mail(who, is_signed),
            Branch::Event(_) if self.status(who) == Some(Status::Paused) => return branch,
            Branch::Event(since) if self.audible.contains(&since.max(self.audible.start)) => {
                Heard::Event(self.events[since.max(self.audible.start)])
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
