#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(#[world] _score: u32) {
    yield_!();
}

fn main() {}
