trait N {
    fn b(&self) -> bool {
        true
    }
}

impl N for Noisy {}

#[co::coroutine]
fn entry() {
    if Noisy("a").b() {
        yield_!();
    }
    while Noisy("b").b() && yield_!(slow(false)) {}
    if yield_!(slow(Noisy("c"))).b() {
        println!("in");
        yield_!();
    }
}
