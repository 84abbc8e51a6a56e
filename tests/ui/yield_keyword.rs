#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    yield;
}

fn main() {}
