#![allow(dead_code)]
use coroutine_runtime as co;

macro_rules! wait {
    () => {
        yield_!()
    };
}

#[co::coroutine]
fn script() {
    wait!();
}

fn main() {}
