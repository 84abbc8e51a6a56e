#![allow(dead_code)]
use coroutine_runtime as co;

macro_rules! skip_if {
    ($test:expr) => {
        if $test {
            continue;
        }
    };
}

#[co::coroutine]
fn script() {
    for i in 0..3 {
        yield_!();
        skip_if!(i == 1);
    }
}

fn main() {}
