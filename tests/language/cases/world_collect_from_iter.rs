#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let names: Vec<String> = w.enemies.iter().map(|e| e.name.clone()).collect();
    let total: i32 = w.enemies.iter().map(|e| e.hp).sum();
    for n in &names {
        yield_!();
        println!("{n} {total}");
    }
    for j in std::mem::take(&mut w.queue) {
        yield_!();
        println!("{j}");
    }
}
