#![deny(unused_must_use, dead_code, non_snake_case)]
use coroutine_runtime as co;

#[co::coroutine]
fn load() -> Result<(), ()> {
    yield_!();
    Ok(())
}

#[co::coroutine]
fn spare() {
    let myCount = 1;
    yield_!(load());
    println!("{myCount}");
}

fn main() {}
