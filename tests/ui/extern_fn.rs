#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
extern "C" fn script() {
    yield_!();
}

fn main() {}
