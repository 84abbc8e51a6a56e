#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(#[scheduler] _sched: &String) {
    yield_!();
}

fn main() {}
