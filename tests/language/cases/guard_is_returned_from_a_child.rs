#[co::coroutine]
fn lock() -> Noisy {
    let _g = Noisy("g");
    let _h = Noisy("h");
    yield_!();
    _g
}

#[co::coroutine]
fn entry() {
    let _l = yield_!(lock());
    yield_!();
    println!("end");
}
