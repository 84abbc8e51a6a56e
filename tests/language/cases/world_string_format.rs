#[co::coroutine]
fn entry(#[world] w: &mut World) {
    println!("{} {}", w.enemies[0].name.len(), yield_!(slow(1)));
    println!("{} {}", w.score, yield_!(slow(1)));
}
