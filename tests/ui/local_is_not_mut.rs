#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let gold = 1;
    yield_!();
    gold += 1;
    println!("{gold}");
}

fn main() {}
