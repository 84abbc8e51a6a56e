#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
async fn script() {
    yield_!();
}

fn main() {}
