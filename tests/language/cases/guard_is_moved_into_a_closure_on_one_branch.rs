#[co::coroutine]
fn entry() {
    for c in [true, false] {
        let _g = Noisy("g");
        if c {
            let f = move || _g.touch();
            f();
        }
        yield_!();
        println!("end");
    }
}
