//! The cost of a snapshot, a restore and a checksum.

use std::hint::black_box;

use coroutine_benchmarks::{Contest, run_scenes};
use coroutine_runtime::fsm::{Blueprint, FsmManager};
use coroutine_runtime::{self as co, Order, Scheduler, Snapshot, Wait};

const COUNT: usize = 10_000;
const REPEATS: usize = 10;
const DT: f32 = 1.0 / 60.0;

#[co::coroutine(clone)]
fn busy<const KIND: u64>(#[world] total: &mut u64, mut value: u64) {
    loop {
        yield_!();
        value = value.wrapping_mul(2 * KIND + 3).wrapping_add(KIND + 1);
        *total = total.wrapping_add(value);
    }
}

#[co::coroutine(clone)]
fn sleeper(#[world] total: &mut u64, secs: f32) {
    loop {
        yield_!(Wait::Secs(secs));
        *total += 1;
    }
}

#[co::coroutine(clone)]
fn nested(#[world] total: &mut u64, secs: f32) {
    yield_!(co::race((sleeper(secs), co::next_event::<u8>())));
    *total += 1;
}

fn crowd(order: Order) -> Scheduler<u64> {
    let sched = Scheduler::builder().order(order).build();
    let mut rng = fastrand::Rng::with_seed(1);
    for value in 0..COUNT as u64 {
        match rng.u8(..4) {
            0 => sched.execute_once(busy::<0>(value), &mut 0),
            1 => sched.execute_once(busy::<1>(value), &mut 0),
            2 => sched.execute_once(busy::<2>(value), &mut 0),
            _ => sched.execute_once(busy::<3>(value), &mut 0),
        };
    }
    sched
}

/// Each is in a group of its own, and waits in a race between a child and an event.
fn racing_crowd() -> Scheduler<u64> {
    let (sched, mut rng) = (Scheduler::new(), fastrand::Rng::with_seed(1));
    (0..COUNT).for_each(|_| _ = sched.spawn_in(sched.new_group(), nested(1.0 + rng.f32())));
    sched.tick(DT, &mut 0);
    sched
}

fn repeat(mut call: impl FnMut()) -> impl FnMut() -> u64 {
    move || (0..REPEATS).map(|_| call()).count() as u64
}

fn roll_back(sched: Scheduler<u64>) -> impl FnMut() {
    let mut snapshot = Snapshot::default();
    move || {
        sched.snapshot_into(&mut snapshot).expect("every coroutine is `clone`");
        sched.restore(&snapshot).expect("the snapshot is its own");
    }
}

fn rollback() {
    for order in [Order::ByStart, Order::ByType] {
        let ticked = crowd(order);
        Contest::new(format!("10,000 busy, 4 types shuffled, {order:?}"), "call", REPEATS)
            .with("one frame", repeat(|| ticked.tick(DT, &mut 0)))
            .with("snapshot and restore", repeat(roll_back(crowd(order))))
            .run(101, "one frame")
            .target("snapshot and restore", "one frame", 5.0);
    }
}

fn checksum() {
    for (title, sched) in [("10,000 busy", crowd(Order::ByStart)), ("10,000 in races and groups", racing_crowd())] {
        let (taken, mut reused) = (sched.snapshot().expect("every coroutine is `clone`"), Snapshot::default());
        Contest::new(format!("checksum of {title}"), "call", REPEATS)
            .with("snapshot_into", repeat(|| sched.snapshot_into(&mut reused).expect("it was copied before")))
            .with("checksum", repeat(|| _ = black_box(black_box(&taken).checksum())))
            .run(101, "snapshot_into")
            .target("checksum", "snapshot_into", 3.0);
    }
}

/// Ten sleepers, which began among `burst` coroutines that have since ended.
fn survivors(burst: usize) -> Scheduler<u64> {
    let sched = Scheduler::new();
    for _ in 0..10 {
        (0..burst / 10).for_each(|_| _ = sched.spawn(Wait::NextFrame));
        sched.spawn(sleeper(60.0));
    }
    (0..2).for_each(|_| sched.tick(DT, &mut 0));
    assert_eq!(sched.len(), 10);
    sched
}

fn shrink() {
    let shrunk = survivors(100_000);
    shrunk.shrink_to_fit();
    Contest::new("snapshot and restore of 10, after a burst of 100,000", "call", REPEATS)
        .with("not shrunk", repeat(roll_back(survivors(100_000))))
        .with("shrunk", repeat(roll_back(shrunk)))
        .with("with no burst", repeat(roll_back(survivors(0))))
        .run(1001, "with no burst")
        .target("shrunk", "with no burst", 1.5);
}

struct Patrol;

/// 1,000 machines, each in a state that is a busy coroutine.
fn guards() -> (Scheduler<u64>, FsmManager<u64>) {
    let (sched, machines) = (Scheduler::new(), FsmManager::new());
    let guard = Blueprint::<u64, u64>::new("guard").coroutine(Patrol, |cx| busy::<0>(*cx.owner));
    for number in 0..1_000 {
        let id = machines.create(guard.builder(format!("guard {number}"), number).scheduler(&sched), &mut 0);
        id.and_then(|id| machines.start(id, &mut 0)).expect("each has a name of its own");
    }
    (sched, machines)
}

fn machines() {
    let ((ticked, updated), (sched, mut copied)) = (guards(), guards());
    let frame = || {
        ticked.tick(DT, &mut 0);
        updated.update(DT, DT, &mut 0).expect("no state fails");
    };
    let roll_back = || {
        let snapshot = sched.snapshot_machines(&[&copied]).expect("all are from a blueprint");
        sched.restore_machines(&snapshot, &mut [&mut copied]).expect("the snapshot is its own");
    };
    Contest::new("1,000 machines with a busy coroutine each", "call", REPEATS)
        .with("one frame", repeat(frame))
        .with("snapshot and restore", repeat(roll_back))
        .run(101, "one frame");
}

fn main() {
    run_scenes(&[("rollback", rollback), ("checksum", checksum), ("shrink", shrink), ("machines", machines)]);
}
