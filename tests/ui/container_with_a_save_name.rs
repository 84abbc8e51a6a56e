#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutines(save = "all")]
mod scripts {}

fn main() {}
