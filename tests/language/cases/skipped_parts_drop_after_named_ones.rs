fn four() -> (Noisy, Noisy, Noisy, Noisy) {
    (Noisy("1"), Noisy("2"), Noisy("3"), Noisy("4"))
}

#[co::coroutine]
fn argument((_a, _, _c, _): (Noisy, Noisy, Noisy, Noisy)) {
    yield_!();
}

#[co::coroutine]
fn entry() {
    yield_!(argument(four()));
    for (_, _b, _, _d) in [four()] {
        yield_!();
    }
}
