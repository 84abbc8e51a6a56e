struct H {
    _g: Noisy,
}

#[co::coroutine]
fn hold(_h: H) {
    yield_!();
}

#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    yield_!();
    let _h = H { _g };
    yield_!();
    if traced(true) {
        yield_!(hold(_h));
    }
    yield_!();
}
