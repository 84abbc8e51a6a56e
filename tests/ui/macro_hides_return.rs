#![allow(dead_code)]
use coroutine_runtime as co;

macro_rules! leave {
    () => {
        return
    };
}

#[co::coroutine]
fn script() {
    yield_!();
    leave!();
}

fn main() {}
