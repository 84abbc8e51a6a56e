#[co::coroutine]
fn entry() {
    let x = Noisy("x");
    let f = |x: i32| x + 1;
    yield_!();
    println!("{}", f(1));
    x.touch();
}
