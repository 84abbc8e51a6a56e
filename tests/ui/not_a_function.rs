#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
struct Script;

fn main() {}
