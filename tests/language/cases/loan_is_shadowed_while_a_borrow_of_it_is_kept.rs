#[co::coroutine]
fn child(#[lent] enemy: &mut Enemy) {
    let (hp, name) = (1, enemy.name.len());
    let pos = &mut enemy.pos;
    let enemy = hp + name;
    println!("{enemy}");
    let Vec2 { x, y } = pos;
    yield_!();
    *x += *y;
    let pos = 3;
    println!("{pos}");
    yield_!(slow(1));
    println!("{x}");
}

#[co::coroutine]
fn entry(#[world] world: &mut World) {
    yield_!(child(lend!(&mut world.enemies[0])));
    let score = world.score;
    let world = score + 1;
    println!("{world}");
    yield_!();
}
