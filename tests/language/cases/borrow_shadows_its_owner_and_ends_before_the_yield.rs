#[co::coroutine]
fn entry(#[world] world: &mut World) {
    let mut point = Vec2::new(1.0, 2.0);
    let point = &mut point.x;
    *point += 1.0;
    println!("{point}");
    yield_!();

    let (row, index) = (vec![1, 2], 1);
    let index = &row[index];
    let row = &row[0];
    println!("{row} {index}");
    yield_!();

    let enemy = world.enemies[0].clone();
    let Some(enemy) = enemy.name.get(1..) else { return };
    println!("{enemy}");
    yield_!();

    {
        let world = &world.queue;
        println!("{world:?}");
        yield_!();
    }
    let enemy = world.enemies[1].clone();
    if let Some(enemy) = enemy.name.get(2..) {
        println!("{enemy}");
        yield_!();
    }
    yield_!(lent(lend!(&Vec2::new(3.0, 4.0))));
}

#[co::coroutine]
fn lent(#[lent] point: &Vec2) {
    let point = &point.y;
    println!("{point}");
    yield_!();
}
