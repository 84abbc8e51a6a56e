#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let gold = 1;
    macro_rules! show {
        () => {
            println!("{gold}")
        };
    }
    yield_!();
    show!();
    let gold = 2;
    println!("{gold}");
    yield_!();
}

fn main() {}
