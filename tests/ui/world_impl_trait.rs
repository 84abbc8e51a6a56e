#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(#[world] _out: &mut impl std::fmt::Write) {
    yield_!();
}

fn main() {}
