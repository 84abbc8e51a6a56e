#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    const { yield_!() };
}

fn main() {}
