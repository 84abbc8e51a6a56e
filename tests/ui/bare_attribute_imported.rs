#![allow(dead_code)]
use coroutine_runtime as co;

use co::coroutine;

#[coroutine]
fn script() {}

fn main() {}
