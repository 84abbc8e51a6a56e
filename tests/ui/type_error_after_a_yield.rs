#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let gold = 1_u32;
    yield_!();
    let _name: String = gold;
}

fn main() {}
