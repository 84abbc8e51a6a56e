#![allow(dead_code)]
use coroutine_runtime as co;

struct Game;

#[co::coroutine]
fn child(#[world] _game: &mut Game) {
    yield_!();
}

fn start() {
    co::CoroutineMgr::execute_once(child());
}

fn main() {}
