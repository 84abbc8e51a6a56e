#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(#[world(mut)] _a: &mut u32) {
    yield_!();
}

fn main() {}
