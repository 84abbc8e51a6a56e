//! The scenario on a real scheduler.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use coroutine_runtime::save::{Registry, Save};
use coroutine_runtime::{
    self as co, CoroutineId, Group, Order, Recipient, Scheduler, Script, Snapshot, Status, Time, Wait, Winner,
};
use serde::{Deserialize, Serialize};

use crate::stage::{
    self, Action, Answer, Cue, Engine, FIXED_STEP, GROUPS, Heard, Leaf, MAILBOX_LIMIT, Mail, PARENTS, Plan, Reading,
    Role, TICK, Who,
};

type Ids = BTreeMap<Who, CoroutineId>;

/// The world. Nested calls each take a copy, since a destructor has no way to borrow the outer one.
#[derive(Clone, Default)]
struct Cast(Rc<RefCell<Ids>>);

#[derive(Clone, Serialize, Deserialize)]
struct Guard(Who);

impl Drop for Guard {
    fn drop(&mut self) {
        stage::drop_guard(self.0);
    }
}

#[co::coroutine(clone, save)]
fn wait_on(#[world] cast: &mut Cast, leaf: Leaf) -> Heard {
    let wait = match leaf {
        Leaf::NextFrame => Wait::NextFrame,
        Leaf::Frames(count) => Wait::Frames(count),
        Leaf::Secs(ticks) => Wait::Secs(ticks as f32 * TICK),
        Leaf::RealSecs(ticks) => Wait::RealSecs(ticks as f32 * TICK),
        Leaf::Interval(ticks) => Wait::Interval(ticks as f32 * TICK),
        Leaf::Fixed => Wait::FixedUpdate,
        Leaf::EndOfFrame => Wait::EndOfFrame,
        Leaf::Event => return Heard::Event(yield_!(co::next_event::<u32>())),
        Leaf::Mail(false) => return Heard::Mail(yield_!(co::receive())),
        Leaf::Mail(true) => return Heard::Mail(yield_!(co::receive::<i16>()).cast_unsigned()),
        Leaf::Join(who) => {
            let id = cast.0.borrow()[&who];
            return Heard::Ended(yield_!(id));
        }
    };
    yield_!(wait);
    Heard::Nothing
}

#[co::coroutine(clone, save)]
fn actor<const KIND: u8>(
    #[world] cast: &mut Cast,
    #[scheduler] sched: &Scheduler<Cast>,
    #[time] time: Time,
    who: Who,
) -> Result<(), ()> {
    cast.0.borrow_mut().insert(who, sched.current().expect("this is a coroutine"));
    let _guard = Guard(who);
    let mut cue = Cue::Top;
    loop {
        sched.__check_invariants();
        cue = match stage::step(who, read(time), cue) {
            Plan::Finish => return Ok(()),
            Plan::ReturnErr => return Err(()),
            // Unlike `panic!`, this prints nothing.
            Plan::Panic => std::panic::resume_unwind(Box::new(())),
            // As the most common wait, this takes the scheduler's short way.
            Plan::One(Leaf::NextFrame) => {
                yield_!();
                Cue::One(Heard::Nothing)
            }
            // So does this.
            Plan::One(Leaf::Secs(ticks)) => {
                yield_!(Wait::Secs(ticks as f32 * TICK));
                Cue::One(Heard::Nothing)
            }
            Plan::One(leaf) => Cue::One(yield_!(wait_on(leaf))),
            // To the model, a timeout is a race whose second branch is a timer.
            Plan::Race([work, Leaf::Secs(ticks)]) => match yield_!(co::timeout(ticks as f32 * TICK, wait_on(work))) {
                Ok(heard) => Cue::Won(0, heard),
                Err(co::TimedOut) => Cue::Won(1, Heard::Nothing),
            },
            Plan::Race(leaves) => {
                let (winner, heard) = yield_!(co::race(leaves.map(wait_on)));
                Cue::Won(winner, heard)
            }
            // Nesting must change nothing.
            Plan::All([left, right]) if KIND == 1 => {
                let (Winner::First(left), [right]) =
                    yield_!(co::all((co::race((wait_on(left),)), co::all([wait_on(right)]))));
                Cue::Both([left, right])
            }
            Plan::All(leaves) => Cue::Both(yield_!(co::all(leaves.map(wait_on)))),
        };
    }
}

#[co::coroutine(clone, save)]
fn cleanup(who: Who) {
    stage::clean_up(who);
}

fn read(time: Time) -> Reading {
    // Four halvings leave a sixteenth of a tick, which is not a whole number of nanoseconds.
    let elapsed = (time.elapsed().as_secs_f64() / f64::from(TICK) * 16.0).round() / 16.0;
    Reading { frame: time.frame(), dt: f64::from(time.dt() / TICK), elapsed }
}

fn registry() -> Registry<Cast> {
    Registry::new().with(actor::<0>).with_name("second", actor::<1>).with(|| actor::<2>(0).finally(cleanup(0)))
}

pub struct Real {
    sched: Scheduler<Cast>,
    cast: Cast,
    groups: RefCell<[Group; GROUPS]>,
}

/// A scheduler as a snapshot and as JSON, and what the scenario knows of it.
pub struct Moment(Snapshot<Cast>, String, Ids, [Group; GROUPS]);

impl Real {
    pub fn new(order: Order) -> Self {
        let (sched, cast) = (Scheduler::builder().order(order).mailbox_limit(MAILBOX_LIMIT).build(), Cast::default());
        sched.set_fixed_step(FIXED_STEP as f32 * TICK).unwrap();
        let ids = cast.0.clone();
        sched.on_failure(move |failure| {
            assert_eq!(failure.name(), "actor");
            assert!(!failure.is_panic() || failure.downcast_ref::<()>().is_some(), "{failure}");
            stage::report_failure(*ids.borrow().iter().find(|&(_, &id)| id == failure.id()).unwrap().0);
        });
        let real = Self { sched, cast, groups: RefCell::new([Group::NONE; GROUPS]) };
        (0..GROUPS).for_each(|index| real.make_group(index));
        real
    }

    /// With a hook around its resumes, every turn takes another path.
    pub fn with_hook(self) -> Self {
        self.sched.around_resume(|_, cast, resume| {
            resume(cast);
            0
        });
        self
    }

    fn make_group(&self, index: usize) {
        let parent = PARENTS[index].map(|parent| self.group(parent));
        self.groups.borrow_mut()[index] =
            parent.map_or_else(|| self.sched.new_group(), |it| self.sched.new_group_in(it));
    }

    pub fn ids(&self) -> Ids {
        self.cast.0.borrow().clone()
    }

    pub fn snapshot(&self) -> Moment {
        let json = serde_json::to_string(&self.sched.save(&registry()).unwrap()).unwrap();
        Moment(self.sched.snapshot().unwrap(), json, self.ids(), *self.groups.borrow())
    }

    pub fn restore(&self, Moment(snapshot, json, ids, groups): &Moment, from_save: bool) {
        if from_save {
            self.sched.load(&serde_json::from_str::<Save>(json).unwrap(), &registry()).unwrap();
        } else {
            self.sched.restore(snapshot).unwrap();
        }
        self.sched.__check_invariants();
        assert_eq!(self.sched.snapshot().unwrap().checksum(), snapshot.checksum());
        self.cast.0.replace(ids.clone());
        self.groups.replace(*groups);
    }

    pub fn shrink(&self) {
        self.sched.shrink_to_fit();
        self.sched.__check_invariants();
    }

    fn id(&self, who: Who) -> CoroutineId {
        self.cast.0.borrow()[&who]
    }

    fn group(&self, index: usize) -> Group {
        self.groups.borrow()[index]
    }

    fn create(&self, role: Role, action: Action) {
        let id = match role.kind {
            0 => self.hand_over(actor::<0>(role.who), role, action),
            1 => self.hand_over(actor::<1>(role.who), role, action),
            _ => self.hand_over(actor::<2>(role.who).finally(cleanup(role.who)), role, action),
        };
        self.cast.0.borrow_mut().insert(role.who, id);
    }

    fn hand_over(&self, call: impl Script<Cast> + Clone, role: Role, action: Action) -> CoroutineId {
        let (sched, world) = (&self.sched, &mut self.cast.clone());
        match (action, role.group.map(|index| self.group(index))) {
            (Action::Register(_, start), None) => sched.register(call, start, world),
            (Action::Register(_, start), Some(group)) => sched.register_in(group, call, start, world),
            (Action::Execute(_), None) => sched.execute_once(call, world),
            (Action::Execute(_), Some(group)) => sched.execute_once_in(group, call, world),
            (_, None) => sched.spawn(call),
            (_, Some(group)) => sched.spawn_in(group, call),
        }
    }

    fn send(&self, to: impl Into<Recipient>, Mail { is_signed, value }: Mail) -> bool {
        if is_signed { self.sched.send(to, value.cast_signed()) } else { self.sched.send(to, value) }.is_ok()
    }

    fn call(&self, action: Action) -> bool {
        let (sched, world) = (&self.sched, &mut self.cast.clone());
        match action {
            Action::Start(who) => return sched.start(self.id(who), world).is_ok(),
            Action::Restart(who) => return sched.restart(self.id(who), world).is_ok(),
            Action::Pause(who) => return sched.pause(self.id(who)),
            Action::Continue(who) => return sched.continue_(self.id(who)),
            Action::Stop(who) => return sched.stop(self.id(who)),
            Action::Unregister(who) => return sched.unregister(self.id(who)),
            Action::StopGroup(index) => return sched.stop_group(self.group(index)),
            Action::PauseGroup(index, true) => return sched.pause_group(self.group(index)),
            Action::PauseGroup(index, false) => return sched.continue_group(self.group(index)),
            Action::HoldGroup(index, true) => return sched.hold_group(self.group(index)),
            Action::HoldGroup(index, false) => return sched.release_group(self.group(index)),
            Action::Send(who, mail) => return self.send(self.id(who), mail),
            Action::SendToGroup(index, mail) => return self.send(self.group(index), mail),
            Action::RenewGroup(index) => {
                let old = self.group(index);
                stage::within(index).for_each(|index| self.make_group(index));
                return sched.remove_group(old);
            }
            Action::Register(role, _) | Action::Execute(role) | Action::Spawn(role) => self.create(role, action),
            Action::StopAll => sched.stop_all(),
            Action::Emit(value) => sched.emit(value),
            Action::Scale(halves) => sched.set_time_scale(halves as f32 / 2.0).unwrap(),
            Action::ScaleGroup(index, halves) => {
                sched.set_group_time_scale(self.group(index), halves as f32 / 2.0).unwrap()
            }
            Action::FastForward(..) => unreachable!("it has an answer of its own"),
        }
        true
    }
}

impl Engine for Real {
    fn apply(&self, action: Action) -> Answer {
        let answer = match action {
            Action::FastForward(who, ticks) => Answer::Forwarded(
                self.sched.fast_forward(self.id(who), ticks as f32 * TICK, &mut self.cast.clone()).ok(),
            ),
            _ => Answer::Done(self.call(action)),
        };
        self.sched.__check_invariants();
        answer
    }

    fn status(&self, who: Who) -> (Option<Status>, usize) {
        (self.sched.status(self.id(who)), self.sched.mailbox_len(self.id(who)))
    }

    fn len(&self) -> usize {
        self.sched.len()
    }

    fn tick(&self, ticks: i64) {
        self.sched.tick(ticks as f32 * TICK, &mut self.cast.clone());
        self.sched.__check_invariants();
    }
}
