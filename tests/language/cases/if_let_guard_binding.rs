#[co::coroutine]
fn entry() {
    if let Some(_g) = Some(Noisy("g")) {
        yield_!();
        println!("in");
    }
    yield_!();
}
