#[co::coroutine]
fn entry() {
    for n in 0..3 {
        let s = if yield_!(slow(n)) == 0 {
            "a"
        } else if let 1 = yield_!(slow(n)) {
            "b"
        } else {
            "c"
        };
        println!("{s}");
    }
}
