#[co::coroutine]
fn entry() {
    let mut v = vec![vec![1]];
    v[0].push(yield_!(slow(1)));
    let n = v.len().max(yield_!(slow(1)));
    println!("{v:?} {n}");
}
