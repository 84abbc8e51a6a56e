#[co::coroutine]
fn entry() {
    let mut _g = Noisy("a");
    for i in 0..3 {
        yield_!();
        if i == 1 {
            drop(_g);
            yield_!();
            _g = Noisy("b");
        }
    }
    yield_!();
}
