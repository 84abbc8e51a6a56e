#[co::coroutine]
fn of_a_loan(#[lent] enemy: &Enemy, #[lent] other: &Enemy) {
    let Vec2 { x, y: enemy } = &enemy.pos;
    println!("{enemy}");
    yield_!();
    println!("{x}");
    match &other.pos {
        Vec2 { x, y: other } => {
            println!("{other}");
            yield_!();
            println!("{x}");
        }
    }
}

#[co::coroutine]
fn of_a_loop(#[lent] enemy: &Enemy) {
    for (letter, enemy) in enemy.name.chars().zip(1..) {
        println!("{enemy}");
        yield_!();
        println!("{letter}");
    }
}

#[co::coroutine]
fn entry(#[world] world: &mut World) {
    let enemy = world.enemies[0].clone();
    yield_!(of_a_loan(lend!(&enemy), lend!(&enemy)));
    yield_!(of_a_loop(lend!(&enemy)));
    let Vec2 { x, y: enemy } = &enemy.pos;
    println!("{enemy}");
    yield_!();
    println!("{x}");

    let enemies = world.enemies.clone();
    for (enemy, enemies) in enemies[1..].iter().zip(1..) {
        println!("{enemies}");
        yield_!();
        let Vec2 { x, y: enemy } = &enemy.pos;
        println!("{enemy}");
        yield_!();
        println!("{x}");
    }
}
