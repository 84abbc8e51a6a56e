#[co::coroutine]
fn entry() {
    let _n = 3;
    println!("{}", traced(_n));
    yield_!();
    let _g = Noisy("g");
    let r = &_g;
    r.touch();
    yield_!();
}
