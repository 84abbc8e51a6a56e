fn hold(_first: Noisy, _second: Noisy, _frames: u32) {}

#[co::coroutine]
fn cast(is_interrupted: bool) {
    hold(Noisy("wand"), yield_!(slow(Noisy("scroll"))), {
        if is_interrupted {
            yield_!();
            println!("fizzle");
            return;
        }
        1
    });
}

#[co::coroutine]
fn entry() {
    yield_!(cast(true));
    yield_!(cast(false));
}
