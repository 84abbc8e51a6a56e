#[co::coroutine]
fn hurt(#[lent] enemy: &mut Enemy, #[lent] score: &mut i32) {
    while enemy.hp > 0 {
        enemy.hp -= 2;
        *score += 1;
        yield_!();
    }
}

#[co::coroutine]
fn slide(#[lent] pos: &mut Vec2) {
    yield_!();
    pos.x += 1.0;
}

fn weakest(enemies: &mut [Enemy], at_least: i32) -> &mut Enemy {
    enemies.iter_mut().filter(|enemy| enemy.hp >= at_least).min_by_key(|enemy| enemy.hp).unwrap()
}

#[co::coroutine]
fn entry(#[world] world: &mut World) {
    yield_!(slide(lend!(&mut weakest(&mut world.enemies, traced(3)).pos)));
    for i in 0..2 {
        yield_!(slide(lend!(&mut world.enemy_mut(traced(i)).pos)));
        yield_!(hurt(lend!(&mut world.enemies[i]), lend!(&mut world.score)));
    }
    let (name, mut kills) = (String::from("bat"), 0);
    world.enemies[0].hp = 3;
    yield_!(hurt(lend!(world.enemies.iter_mut().find(|enemy| enemy.name == name).unwrap()), lend!(&mut kills)));
    yield_!(hurt(lend!(world.enemy_mut(world.queue.len() - 2)), lend!(&mut kills)));
    println!("{kills}");
}
