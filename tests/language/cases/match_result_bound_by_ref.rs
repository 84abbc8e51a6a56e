#[co::coroutine]
fn entry() {
    match yield_!(slow(Some(Noisy("m")))) {
        Some(ref n) => {
            n.touch();
        }
        None => {
            yield_!();
        }
    }
    match &yield_!(slow(1)) {
        1 => {
            yield_!();
        }
        _ => {}
    }
}
