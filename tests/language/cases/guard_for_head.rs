#[co::coroutine]
fn entry() {
    let _v = vec![Noisy("a"), Noisy("b")];
    yield_!();
    for _n in _v {
        yield_!();
    }
    yield_!();
}
