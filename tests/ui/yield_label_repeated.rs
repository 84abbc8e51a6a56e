#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    yield_!(label = "door");
    yield_!(label = "door");
}

fn main() {}
