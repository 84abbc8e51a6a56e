#[co::coroutine]
fn entry() {
    #[cfg_attr(all(), allow(unused_variables))]
    let x = Noisy("x");
    match 1 {
        #[cfg(any())]
        1 => nope(),
        _ => {
            yield_!();
        }
    }
    if cfg!(any()) {
        yield_!();
    }
}
