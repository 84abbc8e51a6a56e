#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let Some(e) = w.enemies.first_mut() else {
        yield_!();
        return;
    };
    e.hp += 1;
    yield_!();
    w.score += 1;
}
