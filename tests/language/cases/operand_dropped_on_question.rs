fn f(_a: Noisy, _b: i32) {}

#[co::coroutine]
fn g() -> Option<()> {
    let _x = Noisy("x");
    f(Noisy("a"), yield_!(slow(None::<i32>))?);
    Some(())
}

#[co::coroutine]
fn entry() {
    yield_!(g());
}
