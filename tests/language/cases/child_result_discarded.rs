#[co::coroutine]
fn entry() {
    yield_!(slow(Noisy("a")));
    println!("1");
    let _ = yield_!(slow(Noisy("b")));
    println!("2");
    _ = yield_!(slow(Noisy("c")));
    yield_!();
}
