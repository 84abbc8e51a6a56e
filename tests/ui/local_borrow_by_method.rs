#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let party = vec![1, 2];
    let leader = party.first();
    yield_!();
    println!("{leader:?}");
}

fn main() {}
