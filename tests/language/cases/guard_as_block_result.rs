#[co::coroutine]
fn entry() {
    let _a = {
        let _g = Noisy("g");
        let _h = Noisy("h");
        yield_!();
        _g
    };
    yield_!();
    println!("end");
}
