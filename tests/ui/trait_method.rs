#![allow(dead_code)]
use coroutine_runtime as co;

struct Door;

trait Open {}

#[co::coroutines]
impl Open for Door {
    #[coroutine]
    fn open() {
        yield_!();
    }
}

fn main() {}
