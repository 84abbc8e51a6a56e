#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine(copy)]
fn script() {
    yield_!();
}

fn caller() {
    let _ = script();
}

fn main() {}
