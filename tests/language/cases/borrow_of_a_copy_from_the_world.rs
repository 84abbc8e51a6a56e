#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let mut enemy = w.enemies[0].clone();
    let pos = &mut enemy.pos;
    yield_!();
    let x = &mut pos.x;
    yield_!();
    *x += 1.0;
    yield_!();
    pos.y = 2.0;
    println!("{enemy:?}");
}
