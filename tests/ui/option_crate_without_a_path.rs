#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine(crate)]
fn script() {
    yield_!();
}

fn main() {}
