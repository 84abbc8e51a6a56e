#[co::coroutine]
fn entry() {
    let (a, b);
    yield_!();
    a = 1;
    yield_!();
    b = 2;
    yield_!();
    println!("{a} {b}");
}
