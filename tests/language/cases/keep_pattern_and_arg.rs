#[co::coroutine]
fn f(#[keep] a: Noisy) {
    a.touch();
    yield_!();
    println!("in");
}

#[co::coroutine]
fn entry() {
    #[keep]
    let (a, b) = (Noisy("a"), Noisy("b"));
    a.touch();
    b.touch();
    yield_!(f(Noisy("c")));
}
