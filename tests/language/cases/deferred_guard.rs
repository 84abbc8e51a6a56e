#[co::coroutine]
fn entry() {
    let _a;
    let _b = Noisy("b");
    let _c;
    if traced(false) {
        _c = Noisy("c");
    }
    yield_!();
    _a = Noisy("a");
    yield_!();
}
