#[co::coroutine]
fn bump(#[world] w: &mut World) -> i32 {
    yield_!();
    w.score += 1;
    w.score
}

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let a = w.score == yield_!(bump());
    let b = w.score + yield_!(bump());
    let c = (w.score, yield_!(bump()));
    println!("{a} {b} {c:?}");
}
