#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    let f = || _g.touch();
    f();
    yield_!();
    (0..1).for_each(|_| _g.touch());
    yield_!();
}
