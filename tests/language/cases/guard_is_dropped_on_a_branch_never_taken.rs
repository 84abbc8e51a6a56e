#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    if cfg!(any()) {
        drop(_g);
    }
    yield_!();
    println!("end");
}
