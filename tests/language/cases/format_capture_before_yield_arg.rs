#[co::coroutine]
fn entry() {
    let mut n = 1;
    println!("{n} {}", yield_!(slow(2)));
    n += 1;
    println!("{0:1$} {n:w$}", yield_!(slow(2)), 4, w = yield_!(slow(3)));
}
