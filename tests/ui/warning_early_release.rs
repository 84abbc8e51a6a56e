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

#[co::coroutine]
fn script() {
    let siren = Siren;
    println!("{}", siren.volume());
    yield_!();
}

#[co::coroutine]
fn declared_ahead() {
    let (siren, volume);
    siren = Siren;
    volume = siren.volume();
    yield_!();
    println!("{volume}");
}

fn main() {}
