#[co::coroutine]
fn entry() {
    let _a = Noisy("a");
    let _t = [
        yield_!(slow(Noisy("1"))),
        yield_!(slow(Noisy("2"))),
        yield_!(slow(Noisy("3"))),
    ];
}
