#[co::coroutine]
fn pick(n: u8) {
    match n {
        0 => _ = yield_!(slow(Noisy("1"))),
        1 => _ = Noisy("2"),
        _ => {
            yield_!();
            _ = Noisy("3")
        }
    }
}

#[co::coroutine]
fn entry() {
    for n in 0..3 {
        yield_!(pick(n));
    }
}
