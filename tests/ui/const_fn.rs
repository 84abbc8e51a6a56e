#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
const fn script() {
    yield_!();
}

fn main() {}
