#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    yield_!(co::Wait::NextFrame, co::Wait::EndOfFrame);
}

fn main() {}
