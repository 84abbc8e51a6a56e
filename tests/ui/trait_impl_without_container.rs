#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutines]
trait Open {
    #[coroutine]
    fn open(&self) {}
}

struct Door;

impl Open for Door {
    #[co::coroutine]
    fn open(&self) {
        yield_!();
    }
}

fn main() {}
