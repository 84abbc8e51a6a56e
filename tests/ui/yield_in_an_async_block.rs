#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let _future = async { yield_!() };
}

fn main() {}
