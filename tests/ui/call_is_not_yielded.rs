#![allow(dead_code)]
#![deny(unused_must_use)]
use coroutine_runtime as co;

#[co::coroutine]
fn child() {
    yield_!();
}

#[co::coroutine]
fn script() {
    child();
}

fn main() {}
