//! What a turn costs in a scaled group, and what it costs to be sent a value.

use coroutine_benchmarks::Contest;
use coroutine_runtime::{self as co, Order, Scheduler};

use crate::scripts::busy;
use crate::{DT, ours};

const COUNT: u64 = 10_000;
const FRAMES: usize = 10;

#[co::coroutine]
fn add_up(#[world] total: &mut u64) {
    loop {
        *total += yield_!(co::receive::<u64>());
    }
}

pub fn scene() {
    let busy_at = |scale| {
        ours(Order::ByStart, FRAMES, move |sched, total| {
            for value in 0..COUNT {
                let group = sched.new_group();
                sched.set_group_time_scale(group, scale).expect("the scale is valid");
                sched.execute_once_in(group, busy::<0>(value), total);
            }
        })
    };
    Contest::new("10,000 busy, 1 type, a group each", "resume", FRAMES * COUNT as usize)
        .with("not scaled", busy_at(1.0))
        .with("scaled", busy_at(0.5))
        .run(41, "not scaled");

    let sched = Scheduler::new();
    let ids = Vec::from_iter((0..COUNT).map(|_| sched.execute_once(add_up(), &mut 0)));
    let round = move || {
        let mut total = 0;
        ids.iter().for_each(|&id| sched.send(id, 1_u64).expect("the mailbox has room"));
        sched.tick(DT, &mut total);
        total
    };
    Contest::new("10,000 that are each sent a value in every frame", "value", COUNT as usize)
        .with("send, wake and receive", round)
        .run(41, "send, wake and receive");
}
