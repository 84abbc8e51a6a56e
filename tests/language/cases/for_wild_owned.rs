#[co::coroutine]
fn entry() {
    for _ in vec![Noisy("a"), Noisy("b")] {
        yield_!();
        println!("in");
    }
}
