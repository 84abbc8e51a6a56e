#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let mut path = vec![1, 2];
    for _ in &path {
        yield_!();
        path.push(3);
    }
}

fn main() {}
