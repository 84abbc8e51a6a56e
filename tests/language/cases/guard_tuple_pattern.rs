#[co::coroutine]
fn entry() {
    let (_a, b, _c) = (Noisy("a"), Noisy("b"), Noisy("c"));
    yield_!();
    b.touch();
}
