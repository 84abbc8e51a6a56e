#[co::coroutine]
fn entry(#[world] w: &mut World) {
    match w.enemies.first() {
        Some(e) if e.hp > 0 => {
            let hp = e.hp;
            yield_!();
            println!("{hp}");
        }
        _ => {
            yield_!();
        }
    }
    for i in 0..w.enemies.len() {
        yield_!();
        w.enemies[i].hp += 1;
    }
    for q in w.queue.clone() {
        yield_!();
        w.score += q as i32;
    }
    while w.score > 4 {
        w.score -= 1;
        yield_!();
    }
    if let Some(&q) = w.queue.first() {
        yield_!();
        println!("{q}");
    }
}
