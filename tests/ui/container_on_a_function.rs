#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutines]
fn script() {}

fn main() {}
