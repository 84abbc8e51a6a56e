#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let e = w.enemy_mut(0);
    e.hp += 1;
    yield_!();
    let e = w.enemy_mut(1);
    e.hp += 1;
    yield_!();
    let e = &w.enemies[0];
    println!("{e:?}");
}
