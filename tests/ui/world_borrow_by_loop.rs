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
    for enemy in &mut game.enemies {
        yield_!();
        enemy.hp -= 1;
    }
}

fn main() {}
