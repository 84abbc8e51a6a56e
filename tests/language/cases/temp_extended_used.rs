#[co::coroutine]
fn entry() {
    let g = &Noisy(traced("1"));
    yield_!();
    g.touch();
}
