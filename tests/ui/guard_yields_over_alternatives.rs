#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn is_even(n: u32) -> bool {
    n % 2 == 0
}

#[co::coroutine]
fn script() {
    match (1, 2) {
        (n, _) | (_, n) if yield_!(is_even(n)) => {}
        _ => {}
    }
}

fn main() {}
