#[co::coroutine]
fn entry(#[world] w: &mut World) {
    {
        let w = &mut w.score;
        *w += 1;
    }
    yield_!();
    let q = &mut w.queue;
    q.push(1);
    yield_!();
    let mut f = || w.score += 1;
    f();
    yield_!();
    w.score += 1;
}
