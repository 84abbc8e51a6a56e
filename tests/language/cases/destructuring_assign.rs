#[co::coroutine]
fn entry() {
    let (mut a, mut b) = (1, 2);
    yield_!();
    (a, b) = (b, yield_!(slow(a)));
    [a, _] = yield_!(slow([a + b, 0]));
    yield_!();
    println!("{a} {b}");
}
