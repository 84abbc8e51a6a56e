#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn by_value(#[lent] _gold: u32) {}

#[co::coroutine]
fn with_a_lifetime(#[lent] _name: &'static str) {}

#[co::coroutine]
fn reassigned(#[lent] mut _name: &str) {}

fn main() {}
