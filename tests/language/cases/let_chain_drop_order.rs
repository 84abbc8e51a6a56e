#[co::coroutine]
fn entry() {
    for c in [true, false] {
        if let Some(_a) = Some(Noisy("a"))
            && let _b = Noisy("b")
            && yield_!(slow(c))
        {
            yield_!();
        } else {
            println!("else");
            yield_!();
        }
    }
}
