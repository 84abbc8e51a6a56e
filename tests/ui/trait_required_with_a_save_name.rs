#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutines]
trait Open {
    #[coroutine(save = "open")]
    fn open();
}

fn main() {}
