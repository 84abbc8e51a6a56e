#[co::coroutine]
fn f(c: bool) {
    if c {
        return yield_!(Wait::NextFrame);
    }
    yield_!(Wait::Secs(0.1))
}

#[co::coroutine]
fn entry() {
    yield_!(f(true));
    yield_!(f(false))
}
