#![allow(dead_code)]
use coroutine_runtime as co;

fn speed() -> u32 {
    1
}

#[co::coroutine]
fn script() {
    println!("{}", speed());
    {
        fn speed() -> u32 {
            2
        }
        yield_!();
        println!("{}", speed());
    }
}

fn main() {}
