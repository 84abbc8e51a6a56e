#[co::coroutine]
fn entry(#[world] w: &mut World) {
    for e in &w.enemies {
        if e.hp > 2 {
            yield_!();
            break;
        }
    }
    for e in w.enemies.iter_mut() {
        if e.hp > 2 {
            e.hp = 0;
            yield_!();
            return;
        }
    }
}
