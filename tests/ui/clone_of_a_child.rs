#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn child() {
    yield_!();
}

#[co::coroutine(clone)]
fn script() {
    yield_!(child());
}

fn main() {}
