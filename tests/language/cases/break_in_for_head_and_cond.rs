#[co::coroutine]
fn entry() {
    'o: loop {
        for _ in 0..(if yield_!(slow(true)) { break 'o } else { 1 }) {
            yield_!();
        }
    }
    'w: while {
        yield_!();
        if traced(true) {
            break 'w;
        }
        true
    } {}
}
