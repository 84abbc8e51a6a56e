#[co::coroutine]
fn entry() {
    let n = Noisy("n");
    let r = &n;
    yield_!();
    r.touch();
}
