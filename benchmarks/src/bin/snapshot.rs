//! The cost of a snapshot and a restore, in busy frames.

use coroutine_benchmarks::Contest;
use coroutine_runtime::{self as co, Order, Scheduler, Snapshot};

const COUNT: usize = 10_000;
const REPEATS: usize = 10;

#[co::coroutine(clone)]
fn busy<const KIND: u64>(#[world] total: &mut u64, mut value: u64) {
    loop {
        yield_!();
        value = value.wrapping_mul(2 * KIND + 3).wrapping_add(KIND + 1);
        *total = total.wrapping_add(value);
    }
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

fn main() {
    for order in [Order::ByStart, Order::ByType] {
        let (ticked, copied, mut snapshot) = (crowd(order), crowd(order), Snapshot::default());
        Contest::new(format!("10,000 busy, 4 types shuffled, {order:?}"), "call", REPEATS)
            .with("one frame", || {
                (0..REPEATS).for_each(|_| ticked.tick(1.0 / 60.0, &mut 0));
                ticked.len() as u64
            })
            .with("snapshot and restore", || {
                for _ in 0..REPEATS {
                    copied.snapshot_into(&mut snapshot).expect("every coroutine is `clone`");
                    copied.restore(&snapshot).expect("the snapshot is its own");
                }
                copied.len() as u64
            })
            .run(101, "one frame")
            .target("snapshot and restore", "one frame", 5.0);
    }
}
