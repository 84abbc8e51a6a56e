#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine(clone, save)]
fn once(#[world] _hp: &mut u32, script: impl co::save::DataScript<u32>) {
    yield_!(script);
}

#[co::coroutine(clone)]
fn rest() {
    yield_!();
}

fn start() {
    let _ = once(rest());
}

fn main() {}
