//! A crowd like a game's: 20 types of script, of which 4 are busy, 14 loop on timers and 2 wait for events.
//!
//! In each frame 1% of them, picked at random, are stopped and replaced. Each of the two events comes twice a second.

use std::cell::Cell;
use std::future::poll_fn;
use std::task::Poll;

use coroutine_benchmarks::Contest;
use coroutine_runtime::{self as co, CoroutineId, Scheduler, Wait};

use crate::peers::{Executor, Scan, add_to_total, take_total};
use crate::scripts::{busy, busy_future, random_wait};
use crate::{DT, SCAN};

const TYPES: usize = 20;
const EVENT_PERIOD: u64 = 30;

#[derive(Clone)]
struct Event<const KIND: u64>;

thread_local! {
    /// How many events of each kind the scan's futures have been sent.
    static EVENTS: [Cell<u64>; 2] = const { [Cell::new(0), Cell::new(0)] };
}

#[co::coroutine]
fn looper<const KIND: u64>(#[world] total: &mut u64, mut seed: u64) {
    loop {
        yield_!(Wait::Secs(random_wait(&mut seed)));
        *total = total.wrapping_add(KIND + 1);
    }
}

async fn looper_future<const KIND: u64>(mut seed: u64) {
    loop {
        Scan::sleep(random_wait(&mut seed)).await;
        add_to_total(KIND + 1);
    }
}

#[co::coroutine]
fn listener<const KIND: u64>(#[world] total: &mut u64, value: u64) {
    loop {
        yield_!(co::next_event::<Event<KIND>>());
        *total = total.wrapping_add(value);
    }
}

async fn listener_future<const KIND: u64>(value: u64) {
    let sent = || EVENTS.with(|events| events[KIND as usize].get());
    loop {
        let before = sent();
        poll_fn(|_| if sent() > before { Poll::Ready(()) } else { Poll::Pending }).await;
        add_to_total(value);
    }
}

macro_rules! starters {
    ($($script:ident $future:ident [$($executor:ident)?] $kind:literal),*) => {
        const OURS: [fn(&Scheduler<u64>, u64) -> CoroutineId; TYPES] =
            [$(|sched, value| sched.execute_once($script::<$kind>(value), &mut 0)),*];
        const FUTURES: [fn(&mut Scan, usize, u64); TYPES] =
            [$(|scan, index, value| scan.put(index, $future::<$($executor,)? $kind>(value))),*];
    };
    (busy $($busy:literal)*, looper $($looper:literal)*, listener $($listener:literal)*) => {
        starters!(
            $(busy busy_future [Scan] $busy,)* $(looper looper_future [] $looper,)*
            $(listener listener_future [] $listener),*
        );
    };
}

starters!(busy 0 1 2 3, looper 0 1 2 3 4 5 6 7 8 9 10 11 12 13, listener 0 1);

/// What the scene needs of a contestant.
trait Crowd {
    /// Starts a script as member `index`, in place of any that is there.
    fn put(&mut self, index: usize, kind: usize, value: u64);

    /// Runs a frame, after sending the event of that kind if there is one. Returns the work done.
    fn frame(&mut self, event: Option<usize>) -> u64;
}

impl Crowd for (Scheduler<u64>, Vec<CoroutineId>) {
    fn put(&mut self, index: usize, kind: usize, value: u64) {
        let (sched, ids) = self;
        match ids.get_mut(index) {
            Some(id) => {
                sched.stop(*id);
                *id = OURS[kind](sched, value);
            }
            None => ids.push(OURS[kind](sched, value)),
        }
    }

    fn frame(&mut self, event: Option<usize>) -> u64 {
        match event {
            Some(0) => self.0.emit(Event::<0>),
            Some(_) => self.0.emit(Event::<1>),
            None => {}
        }
        let mut total = 0;
        self.0.tick(DT, &mut total);
        total
    }
}

impl Crowd for Scan {
    fn put(&mut self, index: usize, kind: usize, value: u64) {
        FUTURES[kind](self, index, value);
    }

    fn frame(&mut self, event: Option<usize>) -> u64 {
        event.inspect(|&kind| EVENTS.with(|events| events[kind].update(|sent| sent + 1)));
        Executor::frame(self);
        take_total()
    }
}

fn rounds(mut crowd: impl Crowd, count: usize, frames: u64) -> impl FnMut() -> u64 {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut kinds: Vec<_> = (0..TYPES).cycle().take(count).collect();
    rng.shuffle(&mut kinds);
    kinds.iter().enumerate().for_each(|(index, &kind)| crowd.put(index, kind, rng.u64(..)));
    move || {
        (0..frames).fold(0u64, |total, frame| {
            for _ in 0..count / 100 {
                let index = rng.usize(..count);
                crowd.put(index, kinds[index], rng.u64(..));
            }
            let event = [0, EVENT_PERIOD / 2].iter().position(|&phase| frame % EVENT_PERIOD == phase);
            total.wrapping_add(crowd.frame(event))
        })
    }
}

pub fn scene(count: usize, limit: f64) {
    let frames = EVENT_PERIOD * if count < 1000 { 20 } else { 1 };
    let title = format!("{count} of 20 types: 20% busy, 70% on timers, 10% on events; 1% replaced a frame");
    Contest::new(title, "frame", frames as usize)
        .with("ours", rounds((Scheduler::new(), Vec::new()), count, frames))
        .with(SCAN, rounds(Scan::new(), count, frames))
        .run_counted(201, SCAN, &[("ours", limit)]);
}
