#[co::coroutine]
fn bump(#[world] w: &mut World) -> i32 {
    yield_!();
    w.score += 1;
    w.enemies[0].hp += 1;
    w.score
}

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let a = [w.score, yield_!(bump())];
    let b = w.enemies[0].hp * yield_!(bump());
    let c = w.queue.len() as i32 + yield_!(bump());
    let d = -w.score + yield_!(bump());
    w.score = w.score + yield_!(bump());
    let e = w.score..yield_!(bump());
    println!("{a:?} {b} {c} {d} {e:?}");
}
