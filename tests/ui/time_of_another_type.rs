#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(#[time] _dt: f32) {
    yield_!();
}

fn main() {}
