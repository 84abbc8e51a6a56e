#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    assert!(traced(true), "{:?}", { _g });
    yield_!();
    println!("end");
}
