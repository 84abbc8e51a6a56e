//! The scheduler beside other executors, busy and idle. Name scenes on the command line to run only those.

mod actors;
mod mixed;
mod peers;
mod scripts;

use std::hint::black_box;
use std::time::Instant;

use coroutine_benchmarks::{Contest, best, run_scenes};
use coroutine_runtime::{Order, Scheduler};

use self::peers::{Executor, Scan, Woken, take_total};
use self::scripts::*;

const DT: f32 = 1.0 / 60.0;
const SCAN: &str = "scan of boxed futures";
const LOCAL_POOL: &str = "LocalPool";
const FLOOR: &str = "hand-written floor";

fn main() {
    run_scenes(&[
        ("busy", || busy_crowd(4)),
        ("uniform", || busy_crowd(1)),
        ("asleep", asleep),
        ("timers", timers),
        ("churn", churn),
        ("actors", actors::scene),
        ("mixed", || mixed::scene(10_000, 0.7)),
        ("small", || mixed::scene(100, 1.0)),
        ("scaling", scaling),
    ]);
}

/// Adds each peer to a contest. `$round` makes a contestant for the executor type that it is given.
macro_rules! with_peers {
    ($contest:expr, $round:ident($($arg:expr),*)) => {
        $contest
            .with(SCAN, $round::<Scan>($($arg),*))
            .with("koryto", $round::<koryto::Koryto>($($arg),*))
            .with(LOCAL_POOL, $round::<Woken<futures::executor::LocalPool>>($($arg),*))
            .with("async-executor", $round::<Woken<async_executor::LocalExecutor>>($($arg),*))
    };
}

/// A round of `frames` frames on a scheduler that `start` has filled.
fn ours(order: Order, frames: usize, start: impl FnOnce(&Scheduler<u64>, &mut u64)) -> impl FnMut() -> u64 {
    let sched = Scheduler::builder().order(order).build();
    start(&sched, &mut 0);
    move || {
        let mut total = 0;
        (0..frames).for_each(|_| sched.tick(black_box(DT), &mut total));
        total
    }
}

fn theirs<E: Executor>(frames: usize, start: impl FnOnce(&mut E)) -> impl FnMut() -> u64 {
    let mut executor = E::new();
    start(&mut executor);
    move || {
        (0..frames).for_each(|_| executor.frame());
        take_total()
    }
}

fn busy_crowd(types: u8) {
    const FRAMES: usize = 10;

    fn scheduler(order: Order, kinds: &[u8]) -> impl FnMut() -> u64 {
        ours(order, FRAMES, move |sched, total| {
            for (value, kind) in (0..).zip(kinds) {
                match kind {
                    0 => sched.execute_once(busy::<0>(value), total),
                    1 => sched.execute_once(busy::<1>(value), total),
                    2 => sched.execute_once(busy::<2>(value), total),
                    _ => sched.execute_once(busy::<3>(value), total),
                };
            }
        })
    }

    fn peer<E: Executor>(kinds: &[u8]) -> impl FnMut() -> u64 {
        theirs(FRAMES, move |executor: &mut E| {
            for (value, kind) in (0..).zip(kinds) {
                match kind {
                    0 => executor.start(busy_future::<E, 0>(value)),
                    1 => executor.start(busy_future::<E, 1>(value)),
                    2 => executor.start(busy_future::<E, 2>(value)),
                    _ => executor.start(busy_future::<E, 3>(value)),
                }
            }
        })
    }

    /// A `Vec` of values for each type, with no ids, pauses or waits.
    fn floor(kinds: &[u8]) -> impl FnMut() -> u64 {
        let mut values: [Vec<u64>; 4] = Default::default();
        (0..).zip(kinds).for_each(|(value, &kind)| values[usize::from(kind)].push(value));
        move || {
            let mut total = 0u64;
            for _ in 0..FRAMES {
                let [a, b, c, d] = black_box(&mut values);
                let results = a.iter_mut().map(work::<0>).chain(b.iter_mut().map(work::<1>));
                let results = results.chain(c.iter_mut().map(work::<2>)).chain(d.iter_mut().map(work::<3>));
                total = results.fold(total, u64::wrapping_add);
            }
            total
        }
    }

    let mut kinds: Vec<u8> = (0..types).cycle().take(10_000).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut kinds);
    let mix = if types == 1 { "1 type".into() } else { format!("{types} types shuffled") };
    let contest = Contest::new(format!("10,000 busy, {mix}"), "resume", FRAMES * kinds.len())
        .with("start order", scheduler(Order::ByStart, &kinds))
        .with("Order::ByType", scheduler(Order::ByType, &kinds))
        .with(FLOOR, floor(&kinds));
    let targets: &[_] =
        if types == 1 { &[("start order", 0.75)] } else { &[("start order", 1.1), ("Order::ByType", 0.4)] };
    with_peers!(contest, peer(&kinds)).run_counted(41, SCAN, targets);
}

fn asleep() {
    const COUNT: usize = 100_000;

    fn durations() -> impl Iterator<Item = f32> {
        (0..COUNT).map(|nth| AGES + nth as f32)
    }

    fn peer<E: Executor>(frames: usize) -> impl FnMut() -> u64 {
        theirs(frames, |executor: &mut E| durations().for_each(|secs| executor.start(sleeper_future::<E>(secs))))
    }

    let timer = |frames| {
        ours(Order::ByStart, frames, |sched, total| {
            durations().for_each(|secs| _ = sched.execute_once(sleeper(secs), total));
        })
    };
    let contest = Contest::new("100,000 asleep", "frame", 20).with("on a timer", timer(20));
    with_peers!(contest, peer(20)).run_counted(21, SCAN, &[("on a timer", 0.0004)]);

    // Twenty idle frames are too few to time well, and a scan would take minutes over enough.
    const FRAMES: usize = 5_000;
    let in_timeout = ours(Order::ByStart, FRAMES, |sched, total| {
        durations().for_each(|secs| _ = sched.execute_once(sleeper_in_timeout(secs), total));
    });
    let on_event = ours(Order::ByStart, FRAMES, |sched, total| {
        (0..COUNT).for_each(|_| _ = sched.execute_once(listener(), total));
    });
    let in_scaled_groups = ours(Order::ByStart, FRAMES, |sched, total| {
        let groups = Vec::from_iter((0..10_000).map(|_| sched.new_group()));
        for (secs, &group) in durations().zip(groups.iter().cycle()) {
            sched.execute_once_in(group, sleeper(secs), total);
        }
        for (nth, group) in (1_u16..).zip(groups) {
            sched.set_group_time_scale(group, f32::from(nth) / 4999.5).expect("the scale is valid");
        }
    });
    let on_mail = ours(Order::ByStart, FRAMES, |sched, total| {
        (0..COUNT).for_each(|_| _ = sched.execute_once(receiver(), total));
    });
    let mut frame = 0u64;
    let floor = move || {
        (0..FRAMES).fold(0, |due, _| {
            frame += 1;
            due + u64::from(frame >= black_box(u64::MAX))
        })
    };
    Contest::new("100,000 asleep, among those that do not scan", "frame", FRAMES)
        .with("on a timer", timer(FRAMES))
        .with("in a timeout", in_timeout)
        .with("on an event", on_event)
        .with("in 10,000 scaled groups", in_scaled_groups)
        .with("on empty mailboxes", on_mail)
        .with(FLOOR, floor)
        .with(LOCAL_POOL, peer::<Woken<futures::executor::LocalPool>>(FRAMES))
        .with("async-executor", peer::<Woken<async_executor::LocalExecutor>>(FRAMES))
        .run(201, LOCAL_POOL)
        .target("on a timer", LOCAL_POOL, 1.0)
        .target("in 10,000 scaled groups", "on a timer", 2.0)
        .target("on empty mailboxes", "on a timer", 2.0);
}

fn loopers(count: u64, frames: usize) -> impl FnMut() -> u64 {
    ours(Order::ByStart, frames, move |sched, total| {
        (0..count).for_each(|seed| _ = sched.execute_once(looper(seed), total))
    })
}

fn timers() {
    const COUNT: u64 = 100_000;
    // Short enough that a round of the scan fits in one time slice.
    const FRAMES: usize = 4;

    fn peer<E: Executor>() -> impl FnMut() -> u64 {
        theirs(FRAMES, |executor: &mut E| (0..COUNT).for_each(|seed| executor.start(looper_future::<E>(seed))))
    }

    /// A ring with a `Vec` of seeds for each frame, in no order and with no way to cancel.
    fn floor() -> impl FnMut() -> u64 {
        let (mut ring, mut frame) = (vec![Vec::new(); 512], 0);
        let sleep = |ring: &mut [Vec<u64>], frame: usize, mut seed: u64| {
            let frames = (random_wait(&mut seed) / DT) as usize + 1;
            ring[(frame + frames) % 512].push(seed);
        };
        (0..COUNT).for_each(|seed| sleep(&mut ring, frame, seed));
        move || {
            let mut total = 0;
            for _ in 0..FRAMES {
                frame += 1;
                while let Some(seed) = ring[frame % 512].pop() {
                    total += 1;
                    sleep(&mut ring, frame, seed);
                }
            }
            total
        }
    }

    let contest = Contest::new("100,000 looping on random 0.5 to 5 s waits", "frame", FRAMES)
        .with("ours", loopers(COUNT, FRAMES))
        .with(FLOOR, floor());
    with_peers!(contest, peer()).run_counted(750, SCAN, &[("ours", 0.25)]);
}

fn churn() {
    const BATCH: u64 = 1_000;
    const FRAMES: u64 = 50;

    fn peer<E: Executor>() -> impl FnMut() -> u64 {
        let mut executor = E::new();
        move || {
            for _ in 0..FRAMES {
                (0..BATCH).for_each(|value| executor.start(brief_future::<E>(value)));
                executor.frame();
            }
            take_total()
        }
    }

    let sched = Scheduler::new();
    let scheduler = move || {
        let mut total = 0;
        for _ in 0..FRAMES {
            (0..BATCH).for_each(|value| _ = sched.execute_once(brief(value), &mut total));
            sched.tick(DT, &mut total);
        }
        total
    };
    let mut waiting = Vec::new();
    let floor = move || {
        let mut frame = |_| {
            waiting.extend(0..BATCH);
            black_box(&mut waiting).drain(..).sum::<u64>()
        };
        (0..FRAMES).map(&mut frame).sum()
    };
    let contest = Contest::new("start, one frame, finish; 1,000 a frame", "coroutine", (BATCH * FRAMES) as usize)
        .with("ours", scheduler)
        .with(FLOOR, floor);
    with_peers!(contest, peer()).run_counted(101, SCAN, &[("ours", 0.9)]);
}

/// The crowds wake different numbers of coroutines, so this is no contest with one checksum.
fn scaling() {
    const WARM_UP: usize = 400;
    let counts = [10_000, 100_000, 1_000_000];
    let mut crowds = counts.map(|count| (loopers(count, 1_000_000 / count as usize), Vec::new()));
    for _ in 0..WARM_UP + 200 {
        for (round, costs) in &mut crowds {
            let began = Instant::now();
            let wakes = round();
            costs.push(began.elapsed().as_secs_f64() * 1e9 / wakes as f64);
        }
    }
    println!("\nlooping on random 0.5 to 5 s waits, by size of crowd");
    for (count, (_, costs)) in counts.into_iter().zip(crowds) {
        println!("  {count:<28} {:>12.2} ns per wake", best(costs.into_iter().skip(WARM_UP)));
    }
}
