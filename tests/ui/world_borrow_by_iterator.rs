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
    for enemy in game.enemies.iter().rev() {
        yield_!();
        println!("{}", enemy.hp);
    }
}

fn main() {}
