#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(#[world] _a: &mut u32, #[world] _b: &mut u32) {
    yield_!();
}

fn main() {}
