#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(early: bool) {
    let _lock = String::new();
    if early {
        drop(_lock);
    } else {
        dbg!(&_lock);
    }
    yield_!();
}

fn main() {}
