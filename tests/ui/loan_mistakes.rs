#![allow(dead_code)]
use coroutine_runtime as co;

struct Game {
    gold: u32,
}

impl Game {
    fn copy(&self) -> Self {
        Self { gold: self.gold }
    }
}

#[co::coroutine(clone, save)]
fn spend(#[lent] gold: &mut u32) {
    yield_!();
    *gold -= 1;
}

#[co::coroutine]
fn tax(#[world] game: &mut Game, #[lent] gold: &mut u32) {
    *gold -= game.gold;
}

#[co::coroutine]
fn forgets_to_lend() {
    let mut gold = 1;
    yield_!(spend(&mut gold));
}

#[co::coroutine]
fn lends_the_world_twice(#[world] game: &mut Game) {
    yield_!(tax(lend!(&mut game.gold)));
}

#[co::coroutine]
fn lends_from_a_new_value(#[world] game: &mut Game) {
    yield_!(spend(lend!(&mut game.copy().gold)));
}

#[co::coroutine]
fn lends_what_is_not_mut(gold: u32) {
    yield_!(spend(lend!(&mut gold)));
}

fn main() {}
