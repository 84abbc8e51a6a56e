#[co::coroutine]
fn entry() {
    let mut g = Noisy("1");
    g.touch();
    drop(std::mem::replace(&mut g, yield_!(slow(Noisy("4")))));
    g.touch();
}
