#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let _slots: [u8; yield_!()];
}

fn main() {}
