#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    fn blink() {
        yield_!();
    }
    blink();
}

fn main() {}
