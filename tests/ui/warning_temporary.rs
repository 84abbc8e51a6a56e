#![allow(dead_code)]
#![deny(deprecated)]
use coroutine_runtime as co;

struct Siren;

impl Siren {
    fn volume(&self) -> u32 {
        11
    }
}

impl Drop for Siren {
    fn drop(&mut self) {}
}

fn siren() -> Siren {
    Siren
}

#[co::coroutine]
fn script() {
    match siren().volume() {
        0 => {}
        _ => yield_!(),
    }
}

fn main() {}
