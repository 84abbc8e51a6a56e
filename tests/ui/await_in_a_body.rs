#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    std::future::ready(()).await;
}

fn main() {}
