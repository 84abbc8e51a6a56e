#[co::coroutine]
fn entry(#[world] w: &mut World) {
    while let Some(e) = w.enemies.iter_mut().find(|e| e.hp > 0) {
        e.hp -= 3;
        yield_!();
    }
}
