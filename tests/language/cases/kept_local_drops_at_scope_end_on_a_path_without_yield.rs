#[co::coroutine]
fn entry() {
    for c in [true, false] {
        let a = Noisy("a");
        let _b = Noisy("b");
        if c {
            yield_!();
        }
        a.touch();
        let _c = Noisy("c");
    }
}
