#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    let f = move || {
        let _ = _g;
    };
    f();
    yield_!();
    println!("end");
}
