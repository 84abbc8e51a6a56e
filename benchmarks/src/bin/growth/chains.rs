//! Calls that are made from inside a pass or a cleanup, and long lists of branches.

use std::time::Duration;

use coroutine_runtime::{self as co, CoroutineId, Order, Scheduler, Script, Wait};

use crate::calls::repeat;
use crate::{Scene, time};

const DT: f32 = 1.0 / 64.0;
const AGES: Wait = Wait::Secs(1e6);

#[co::coroutine]
fn listen() {
    yield_!(co::next_event::<u32>());
}

#[co::coroutine]
fn stun(#[scheduler] sched: &Scheduler, victim: CoroutineId) {
    sched.pause(victim);
    yield_!();
    sched.continue_(victim);
}

/// The stuns come earlier in the order than their victims, which therefore rejoin the pass.
fn stuns(count: usize, order: Order, victim: impl Script<()> + Clone) -> Duration {
    let sched = Scheduler::builder().order(order).build();
    let mut victims: Vec<_> = (0..count).map(|_| sched.register(victim.clone(), false, &mut ())).collect();
    victims.iter().for_each(|&id| _ = sched.spawn(stun(id)));
    fastrand::Rng::with_seed(1).shuffle(&mut victims);
    victims.iter().for_each(|&id| sched.start(id, &mut ()).unwrap());
    time_frames(&sched, 3)
}

#[co::coroutine]
fn start(#[scheduler] sched: &Scheduler, id: CoroutineId) {
    sched.start(id, &mut ()).unwrap();
}

#[co::coroutine]
fn stop_and_play(#[scheduler] sched: &Scheduler, id: Option<CoroutineId>) {
    id.map(|id| sched.stop(id));
    sched.execute_once(Wait::NextFrame, &mut ());
}

#[co::coroutine]
fn fail() {
    std::panic::resume_unwind(Box::new(()));
}

struct FailOnDrop;

impl Drop for FailOnDrop {
    fn drop(&mut self) {
        std::panic::resume_unwind(Box::new(()));
    }
}

#[co::coroutine]
fn fail_when_stopped() {
    let _guard = FailOnDrop;
    yield_!(AGES);
}

#[co::coroutine]
fn join(id: CoroutineId) {
    yield_!(id);
}

#[co::coroutine]
fn join_all(ids: Vec<CoroutineId>) {
    yield_!(co::all(ids));
}

/// One of `count` coroutines ends in each frame, while `waiter` waits for all of them.
fn one_by_one<C: Script<()>>(count: usize, waiter: impl FnOnce(Vec<CoroutineId>) -> C) -> Duration {
    let sched = Scheduler::new();
    let mut ids: Vec<_> = (1..=count as u32).map(|frames| sched.execute_once(Wait::Frames(frames), &mut ())).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut ids);
    sched.execute_once(waiter(ids), &mut ());
    until_empty(&sched)
}

fn until_empty(sched: &Scheduler) -> Duration {
    time(|| {
        while !sched.is_empty() {
            sched.tick(DT, &mut ());
        }
    })
}

fn stop_all_and_clean_up(sched: &Scheduler) -> Duration {
    sched.on_failure(drop);
    time(|| (sched.stop_all(), sched.run_cleanups(&mut ())))
}

pub const SCENES: &[Scene] = &[
    ("continue_ listeners in a pass", |n| stuns(n, Order::ByStart, listen())),
    ("continue_ busy in a pass, by type", |n| stuns(n, Order::ByType, repeat(Wait::NextFrame))),
    ("stop in a pass", |n| {
        let sched = Scheduler::new();
        let victims: Vec<_> = (0..n).map(|_| sched.register(repeat(Wait::NextFrame), false, &mut ())).collect();
        victims.iter().for_each(|&id| _ = sched.spawn(stop_and_play(Some(id))));
        victims.iter().for_each(|&id| sched.start(id, &mut ()).unwrap());
        time_frames(&sched, 2)
    }),
    ("cleanups that call start", |n| {
        let sched = Scheduler::new();
        for _ in 0..n {
            let idle = sched.register(repeat(Wait::NextFrame), false, &mut ());
            sched.execute_once(repeat(AGES).finally(start(idle)), &mut ());
        }
        stop_all_and_clean_up(&sched)
    }),
    ("a chain of stops", |n| {
        let sched = Scheduler::new();
        let head =
            (0..n).fold(None, |next, _| Some(sched.execute_once(repeat(AGES).finally(stop_and_play(next)), &mut ())));
        time(|| (head.map(|head| sched.stop(head)), sched.run_cleanups(&mut ())))
    }),
    ("cleanups that panic", |n| {
        let sched = Scheduler::new();
        sched.execute_once(co::all(Vec::from_iter((0..n).map(|_| repeat(AGES).finally(fail())))), &mut ());
        stop_all_and_clean_up(&sched)
    }),
    ("destructors that panic", |n| {
        let sched = Scheduler::new();
        sched.execute_once(co::all(Vec::from_iter((0..n).map(|_| fail_when_stopped()))), &mut ());
        stop_all_and_clean_up(&sched)
    }),
    ("failures in a pass", |n| {
        let sched = Scheduler::new();
        sched.on_failure(drop);
        (0..n).for_each(|_| _ = sched.spawn(Wait::Secs(f32::NAN)));
        until_empty(&sched)
    }),
    ("many waiters on one id", |n| {
        let sched = Scheduler::new();
        let id = sched.execute_once(Wait::Frames(3), &mut ());
        (0..n).for_each(|_| _ = sched.spawn(join(id)));
        until_empty(&sched)
    }),
    ("all of ids, one by one", |n| one_by_one(n, join_all)),
    ("all of children on ids", |n| one_by_one(n, |ids| co::all(Vec::from_iter(ids.into_iter().map(join))))),
    ("all of timers, one by one", |n| {
        one_by_one(n, |_| co::all(Vec::from_iter((0..n).map(|nth| Wait::Secs(nth as f32 * DT)))))
    }),
    ("all of ids, in a long all", |n| {
        one_by_one(n, |ids| co::all(Vec::from_iter([ids].into_iter().chain(vec![Vec::new(); 40]).map(join_all))))
    }),
    ("all of timeouts, among events", |n| {
        let sched = Scheduler::new();
        let branch = |frames| co::race((Wait::Frames(frames), listen()));
        sched.execute_once(co::all(Vec::from_iter((0..n as u32).map(branch))), &mut ());
        time(|| (0..n).for_each(|_| _ = (sched.emit('x'), sched.tick(DT, &mut ()))))
    }),
    ("race beside a busy branch", |n| {
        let sched = Scheduler::new();
        let sleepers = co::race(Vec::from_iter((0..n).map(|_| listen())));
        sched.execute_once(co::race((sleepers, repeat(Wait::NextFrame))), &mut ());
        time_frames(&sched, n)
    }),
];

fn time_frames(sched: &Scheduler, frames: usize) -> Duration {
    time(|| (0..frames).for_each(|_| sched.tick(DT, &mut ())))
}
