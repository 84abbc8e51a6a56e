struct S(#[allow(dead_code)] Noisy);

#[co::coroutines]
impl S {
    #[coroutine]
    fn a(self) {
        yield_!();
        println!("in");
    }
}

#[co::coroutine]
fn entry() {
    yield_!(S(Noisy("s")).a());
}
