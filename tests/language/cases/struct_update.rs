#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let base = w.enemies[0].clone();
    let e = Enemy { hp: yield_!(slow(3)), ..base };
    let f = Enemy { hp: traced(1), ..yield_!(slow(e)) };
    yield_!();
    println!("{f:?}");
}
