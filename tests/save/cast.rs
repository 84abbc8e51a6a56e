//! Scripts that between them use every kind of saved state, and a director that drives them at random.
//!
//! The fixtures are saves of these scripts, so treat an edit here as a patch to a released game.

use coroutine_runtime::save::Registry;
use coroutine_runtime::{self as co, Condition, CoroutineId, Group, Order, Scheduler, Time, Wait};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub trace: Vec<String>,
    pub seed: u64,
    ids: Vec<CoroutineId>,
    groups: Vec<Group>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bell(u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct TraceReaches(usize);

impl Condition<Stage> for TraceReaches {
    fn holds(&self, stage: &Stage) -> bool {
        stage.trace.len() >= self.0
    }
}

impl Stage {
    /// Written out, since a fixture needs the same numbers for ever.
    pub fn roll(&mut self, sides: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 33) as usize % sides
    }

    pub fn note(&mut self, time: Time, what: impl std::fmt::Debug) {
        self.trace.push(format!("{} {:?} {} {what:?}", time.frame(), time.elapsed(), time.dt()));
    }

    pub fn any_wait(&mut self) -> Wait {
        let secs = self.roll(30) as f32 / 100.0;
        let frames = Wait::Frames(self.roll(5) as u32);
        let timers = [Wait::Secs(secs), Wait::RealSecs(secs), Wait::Interval(secs), Wait::Interval(0.07)];
        let waits = [[Wait::NextFrame, frames, Wait::FixedUpdate, Wait::EndOfFrame], timers];
        waits.as_flattened()[self.roll(8)]
    }

    fn any_id(&mut self) -> Option<CoroutineId> {
        let back = self.roll(8);
        self.ids.iter().rev().nth(back).copied()
    }
}

#[co::coroutines(save, clone)]
mod scripts {
    use super::*;

    #[coroutine(save = "idler")]
    pub fn idler(#[world] stage: &mut Stage, #[time] time: Time, turns: usize) {
        for turn in (0..=turns).rev() {
            let wait = stage.any_wait();
            yield_!(wait);
            stage.note(time, ("idler", turn, wait));
        }
    }

    #[coroutine(save = "countdown")]
    pub fn countdown(#[world] stage: &mut Stage, depth: usize) -> usize {
        yield_!(stage.any_wait(), label = "descend");
        if depth == 0 { 0 } else { usize::wrapping_add(stage.roll(9), yield_!(countdown(depth - 1).boxed())) }
    }

    #[coroutine(save = "tidy")]
    pub fn tidy(#[world] stage: &mut Stage, #[time] time: Time, name: String) {
        stage.note(time, ("tidy", name));
    }

    #[coroutine(save = "racer")]
    pub fn racer(#[world] stage: &mut Stage, #[time] time: Time) {
        let (first, second) = (stage.any_wait(), stage.any_wait());
        let won = yield_!(co::race((idler(1).finally(tidy("loser".into())), first, co::next_event::<Bell>())));
        let both = yield_!(co::all((countdown(2), second, co::timeout(0.15, countdown(1)))));
        let fastest = yield_!(co::race([countdown(1), countdown(1)]));
        stage.note(time, (won, both, fastest));
    }

    #[coroutine(save = "listener")]
    pub fn listener(#[world] stage: &mut Stage, #[time] time: Time) {
        for _ in 0..3 {
            let bell = yield_!(co::next_event::<Bell>());
            stage.note(time, bell);
        }
        yield_!(co::wait_for(TraceReaches(stage.trace.len() + 4)));
        stage.note(time, "heard enough");
    }

    #[coroutine(save = "watcher")]
    pub fn watcher(#[world] stage: &mut Stage, #[time] time: Time, target: CoroutineId) {
        let early = yield_!(co::race((target, stage.any_wait())));
        let outcome = yield_!(target);
        stage.note(time, (target, early, outcome));
    }

    #[coroutine(save = "speaker")]
    pub fn speaker(#[world] stage: &mut Stage, #[time] time: Time, lines: Vec<String>) {
        for (index, line) in lines.iter().enumerate() {
            yield_!();
            stage.note(time, (index, line));
        }
        for line in lines {
            for letter in line.chars() {
                yield_!(Wait::Interval(0.03));
                stage.note(time, letter);
            }
        }
    }

    #[coroutine(save = "meddler")]
    pub fn meddler(#[world] stage: &mut Stage, #[scheduler] sched: &Scheduler<Stage>) {
        for _ in (0..6).step_by(2) {
            yield_!(stage.any_wait());
            act(sched, stage);
        }
    }
}

use scripts::*;

pub fn registry() -> Registry<Stage> {
    let registry = Registry::new().with(idler).with(racer).with(listener).with(watcher).with(speaker).with(meddler);
    registry.with(|| idler(0).finally(tidy(String::new())))
}

pub fn opening(seed: u64) -> (Scheduler<Stage>, Stage) {
    let order = if seed.is_multiple_of(2) { Order::ByStart } else { Order::ByType };
    let sched = Scheduler::builder().order(order).build();
    let mut stage = Stage { seed, groups: vec![sched.new_group()], ..Stage::default() };
    (0..8).for_each(|_| start(&sched, &mut stage));
    sched.run_cleanups(&mut stage);
    (sched, stage)
}

/// One frame, with a few random calls after it. It ends owing no cleanup, so that it can be saved.
pub fn frame(sched: &Scheduler<Stage>, stage: &mut Stage) {
    sched.tick([0.016, 0.033, 0.1][stage.roll(3)], stage);
    (0..stage.roll(5)).for_each(|_| act(sched, stage));
    sched.run_cleanups(stage);
    let statuses: Vec<_> = stage.ids.iter().rev().take(8).map(|&id| sched.status(id)).collect();
    stage.note(sched.time(), (sched.len(), statuses));
}

fn start(sched: &Scheduler<Stage>, stage: &mut Stage) {
    fn somehow(call: impl co::Script<Stage> + Clone, sched: &Scheduler<Stage>, stage: &mut Stage) -> CoroutineId {
        let group = stage.groups[stage.groups.len() - 1];
        match stage.roll(6) {
            0 => sched.spawn(call),
            1 => sched.register(call, stage.roll(3) > 0, stage),
            2 => sched.register_in(group, call, true, stage),
            3 => sched.execute_once_in(group, call, stage),
            _ => sched.execute_once(call, stage),
        }
    }
    let id = match (stage.roll(8), stage.any_id()) {
        (0, _) => somehow(racer(), sched, stage),
        (1, _) => somehow(listener(), sched, stage),
        (2, _) => somehow(speaker(vec!["hé".into(), "yo".into()]), sched, stage),
        (3, _) => somehow(meddler(), sched, stage),
        (4, _) => somehow(idler(3).finally(tidy("top".into())), sched, stage),
        (5 | 6, Some(target)) => somehow(watcher(target), sched, stage),
        _ => somehow(idler(stage.roll(5)), sched, stage),
    };
    stage.note(sched.time(), id);
    stage.ids.push(id);
}

fn act(sched: &Scheduler<Stage>, stage: &mut Stage) {
    let group = stage.groups[stage.groups.len() - 1];
    match (stage.roll(20), stage.any_id()) {
        (0, Some(id)) => _ = sched.stop(id),
        (1 | 2, Some(id)) => _ = sched.pause(id),
        (3..=5, Some(id)) => _ = sched.continue_(id),
        (6, Some(id)) => _ = sched.restart(id, stage),
        (7, Some(id)) => _ = sched.unregister(id),
        (8, _) => _ = sched.pause_group(group),
        (9, _) => _ = sched.continue_group(group),
        (10, _) => {
            stage.groups.push(sched.new_group());
            if stage.roll(2) == 0 {
                sched.remove_group(group);
            }
            let groups = stage.groups.clone();
            stage.note(sched.time(), groups);
        }
        (11, _) => sched.set_time_scale([0.0, 0.3, 1.0, 2.5][stage.roll(4)]).unwrap(),
        (12..=14, _) => sched.emit(Bell(stage.roll(100) as u32)),
        _ => start(sched, stage),
    }
}
