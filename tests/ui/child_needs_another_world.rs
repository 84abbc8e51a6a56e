#![allow(dead_code)]
use coroutine_runtime as co;

struct Game;

#[co::coroutine]
fn child(#[world] _game: &mut Game) {
    yield_!();
}

#[co::coroutine]
fn script(#[world] _score: &mut u32) {
    yield_!(child());
}

fn main() {}
