#[co::coroutine]
fn entry() {
    let n = Noisy("n");
    let f = || drop(n);
    yield_!();
    yield_!();
    f();
    yield_!();
}
