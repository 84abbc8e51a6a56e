#[co::coroutine]
fn entry() {
    let mut b = Box::new(Noisy("a"));
    yield_!();
    let n = *b;
    drop(n);
    *b = Noisy("b");
    yield_!();
    b.touch();
}
