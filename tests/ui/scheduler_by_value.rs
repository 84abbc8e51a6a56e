#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(#[scheduler] _sched: co::Scheduler<()>) {
    yield_!();
}

fn main() {}
