#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    (0..3).for_each(|_| yield_!());
}

fn main() {}
