#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn child() {
    yield_!();
}

#[co::coroutine]
fn script() {
    let _slots = [0; yield_!(child())];
}

fn main() {}
