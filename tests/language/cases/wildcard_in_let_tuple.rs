#[co::coroutine]
fn entry() {
    let (_a, _) = (Noisy("a"), Noisy("b"));
    yield_!();
    println!("end");
}
