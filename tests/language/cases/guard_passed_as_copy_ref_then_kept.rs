fn look(_: &Noisy) {}

#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    look(&_g);
    yield_!();
    let _b = Box::new(Noisy("b"));
    look(&_b);
    look(&*_b);
    yield_!();
}
