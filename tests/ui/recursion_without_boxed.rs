#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn script(depth: u32) {
    if depth > 0 {
        yield_!(script(depth - 1));
    }
}

fn start() {
    co::CoroutineMgr::execute_once(script(3));
}

fn main() {}
