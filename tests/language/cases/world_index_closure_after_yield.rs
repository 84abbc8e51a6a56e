#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let id = 1;
    yield_!();
    w.enemies.retain(|e| e.hp != id);
    w.enemies.sort_by_key(|e| -e.hp);
    yield_!();
    w.queue.extend([yield_!(slow(1)), 2]);
}
