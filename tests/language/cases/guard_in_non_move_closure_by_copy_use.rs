#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    let f = || {
        let _ = _g;
    };
    f();
    yield_!();
    println!("end");
}
