#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let mut orders = vec![1, 2];
    for order in orders.drain(..) {
        yield_!();
        println!("{order}");
    }
    orders.push(3);
}

fn main() {}
