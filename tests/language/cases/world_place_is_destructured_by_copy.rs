#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let Vec2 { x, y } = w.enemies[0].pos;
    let &Enemy { hp, .. } = &w.enemies[1];
    let n = *&w.score;
    if let &[a, ..] = &w.queue[..] {
        yield_!();
        println!("{a}");
    }
    for &q in &w.queue.clone() {
        yield_!();
        println!("{q}");
    }
    yield_!();
    println!("{x} {y} {hp} {n}");
}
