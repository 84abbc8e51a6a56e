#[co::coroutine]
fn show(n: usize, s: String) {
    yield_!();
    println!("{n} {s}");
}

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    yield_!(show(w.enemies.len(), w.enemies[0].name.clone()));
    let e = &w.enemies[1];
    yield_!(show(e.hp as usize, e.name.to_uppercase()));
}
