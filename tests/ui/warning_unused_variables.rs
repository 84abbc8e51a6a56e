#![allow(dead_code)]
#![deny(unused_variables, unused_mut)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(lives: u32) {
    let gold = 1;
    let mut gems = 2;
    yield_!();
    yield_!();
    println!("{gems}");
}

fn main() {}
