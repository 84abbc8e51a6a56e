#[co::coroutine]
fn f(e: Enemy, s: &Enemy) {
    let n = &e.name;
    let m = &s.name;
    let t = &e.pos.x;
    yield_!();
    println!("{n} {m} {t}");
}

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    yield_!(f(
        w.enemies[0].clone(),
        Box::leak(Box::new(w.enemies[1].clone()))
    ));
}
