#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    yield_!();
    let f = move || _g.touch();
    yield_!();
    f();
    yield_!();
    drop(f);
    yield_!();
}
