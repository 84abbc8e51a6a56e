#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let mut rows = vec![vec![1, 2, 3]];
    for _ in rows[0].windows(2) {
        yield_!();
        rows.clear();
    }
}

fn main() {}
