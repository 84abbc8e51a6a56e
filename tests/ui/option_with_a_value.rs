#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine(clone = true)]
fn script() {
    yield_!();
}

fn main() {}
