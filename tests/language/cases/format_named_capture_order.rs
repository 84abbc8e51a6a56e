#[co::coroutine]
fn entry() {
    let mut n = 1;
    let s = format!("{} {n}", {
        n += 1;
        yield_!(slow(0))
    });
    println!("{s}");
}
