#![allow(dead_code)]
use coroutine_runtime as co;

macro_rules! declare {
    ($name:ident) => {
        let $name = 1;
    };
}

#[co::coroutine]
fn script() {
    declare!(gold);
    yield_!();
    println!("{gold}");
}

fn main() {}
