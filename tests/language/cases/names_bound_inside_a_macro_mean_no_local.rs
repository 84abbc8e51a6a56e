macro_rules! log { ($($t:tt)*) => { println!($($t)*) }; }

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let e = w.enemy_mut(0);
    e.hp += 1;
    let limit = 3;
    yield_!();
    println!("{}", matches!(w.enemies.first(), Some(e) if e.hp >= limit));
    let (a, b) = (1, 2);
    yield_!();
    log!("{} {}", w.enemies.iter().filter(|e| e.hp > limit).count(), a | b | 4);
}
