#[co::coroutine]
fn entry() {
    #[allow(unused_variables)]
    let a = Noisy("1");
    let a = Noisy("2");
    yield_!();
    a.touch();
}
