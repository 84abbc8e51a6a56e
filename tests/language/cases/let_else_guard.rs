#[co::coroutine]
fn entry() {
    for o in [Some(Noisy("a")), None] {
        let _b = Noisy("b");
        let Some(_g) = o else {
            yield_!();
            continue;
        };
        yield_!();
    }
}
