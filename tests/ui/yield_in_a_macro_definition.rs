#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    macro_rules! wait {
        () => {
            yield_!()
        };
    }
    wait!();
}

fn main() {}
