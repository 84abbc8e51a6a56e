#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutines]
trait Open {
    #[coroutine]
    fn open();
}

struct Door;

#[co::coroutines(debug)]
impl Open for Door {
    #[coroutine]
    fn open() {
        yield_!();
    }
}

fn main() {}
