#[co::coroutine]
fn entry() {
    let mut _g = Noisy("1");
    for n in ["2", "3"] {
        yield_!();
        _g = Noisy(n);
    }
    _g = yield_!(slow(Noisy("4")));
    yield_!();
}
