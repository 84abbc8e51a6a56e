#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    yield_!(1.5);
}

fn main() {}
