#[co::coroutine]
fn entry() {
    yield_!();
    #[keep]
    let a = Noisy("a");
    a.touch();
    {
        #[keep]
        let b = Noisy("b");
        b.touch();
    }
}
