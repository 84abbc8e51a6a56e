#![allow(dead_code)]
use coroutine_runtime as co;

struct Enemy {
    hp: i32,
}

struct Game {
    enemies: Vec<Enemy>,
}

#[co::coroutine]
fn script(#[world] game: &mut Game) {
    let boss = &mut game.enemies[0];
    yield_!();
    boss.hp -= 1;
}

fn main() {}
