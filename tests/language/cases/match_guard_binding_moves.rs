#[co::coroutine]
fn entry() {
    for k in 0..3 {
        match (k, Noisy("v")) {
            (0, n) if yield_!(slow(false)) => n.touch(),
            (1, n) if yield_!(slow(n.0.len())) == 1 => {
                yield_!();
                n.touch()
            }
            (_, n) => n.touch(),
        }
    }
}
