#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    dbg!(yield_!());
}

fn main() {}
