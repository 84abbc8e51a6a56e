fn f(c: impl Fn(&str) -> usize, d: usize) -> usize {
    c("abc") + d
}

#[co::coroutine]
fn entry() {
    let k = 2;
    let r = f(|s| s.len() + k, yield_!(slow(1)));
    let q = f(move |s| s.len() + k, yield_!(slow(1)));
    println!("{r} {q}");
}
