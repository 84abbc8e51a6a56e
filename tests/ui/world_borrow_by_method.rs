#![allow(dead_code)]
use coroutine_runtime as co;

struct Enemy {
    hp: i32,
}

struct Game {
    enemies: Vec<Enemy>,
}

impl Game {
    fn boss(&mut self) -> &mut Enemy {
        &mut self.enemies[0]
    }
}

#[co::coroutine]
fn script(#[world] game: &mut Game) {
    let boss = game.boss();
    yield_!();
    boss.hp -= 1;
}

fn main() {}
