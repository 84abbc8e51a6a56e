#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script() {
    let mut target = Some(1);
    if let Some(id) = &target {
        target.take();
        yield_!();
        println!("{id}");
    }
}

fn main() {}
