#[co::coroutine]
fn entry() {
    let _lock = &Noisy("lock");
    yield_!();
    println!("end");
}
