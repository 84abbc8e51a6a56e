#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(#[world] (_a, _b): &mut (u32, u32)) {
    yield_!();
}

fn main() {}
