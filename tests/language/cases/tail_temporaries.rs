struct T(Noisy);

impl T {
    fn n(&self) -> usize {
        self.0.0.len()
    }
}

#[co::coroutine]
fn f() -> usize {
    let _l = Noisy("l");
    yield_!();
    T(Noisy("t")).n()
}

#[co::coroutine]
fn g() -> usize {
    let _l = Noisy("l");
    T(Noisy("t")).n().max(1);
    yield_!();
    return yield_!(slow(T(Noisy("u")))).n();
}

#[co::coroutine]
fn entry() {
    yield_!(f());
    yield_!(g());
}
