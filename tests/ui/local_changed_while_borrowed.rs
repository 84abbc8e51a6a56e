#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let mut gold = 1;
    let purse = &gold;
    gold += 1;
    yield_!();
    println!("{purse}");
}

fn main() {}
