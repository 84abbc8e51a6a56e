#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let es = w.enemies.clone();
    for e in &es {
        let n = &e.name;
        yield_!();
        println!("{n}");
        yield_!(slow(e.hp));
    }
    for Enemy { name, hp, .. } in &es {
        yield_!();
        println!("{name} {hp}");
    }
}
