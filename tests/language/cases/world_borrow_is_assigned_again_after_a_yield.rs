#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let mut e = &mut w.enemies[0];
    e.hp += 1;
    yield_!();
    e = &mut w.enemies[1];
    e.hp += 1;
}
