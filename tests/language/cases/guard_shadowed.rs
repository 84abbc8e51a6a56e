#[co::coroutine]
fn entry() {
    let _g = Noisy("1");
    let _g = Noisy("2");
    yield_!();
    let _g = Noisy("3");
    let _g = Noisy("4");
    yield_!();
}
