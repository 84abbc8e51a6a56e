#[co::coroutine]
fn entry() {
    let _o = Some(Noisy("a"));
    yield_!();
    let n = _o.unwrap();
    n.touch();
}
