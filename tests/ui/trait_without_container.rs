#![allow(dead_code)]
use coroutine_runtime as co;

trait Open {
    #[co::coroutine]
    fn open(&self);
}

fn main() {}
