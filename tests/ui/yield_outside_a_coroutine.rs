#![allow(dead_code)]
use coroutine_runtime as co;

fn script() {
    co::yield_!();
}

fn main() {}
