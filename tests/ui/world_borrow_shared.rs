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
    let boss = game.enemies.first().unwrap();
    yield_!();
    println!("{}", boss.hp);
}

fn main() {}
