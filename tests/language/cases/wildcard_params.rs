#[co::coroutine]
fn f(_: Noisy, (_, _b): (Noisy, Noisy), _c: Noisy) {
    let _l = Noisy("l");
    yield_!();
}

#[co::coroutine]
fn entry() {
    yield_!(f(Noisy("1"), (Noisy("2"), Noisy("3")), Noisy("4")));
}
