#[co::coroutine]
fn entry() {
    let o = Some(3);
    let n = 3;
    yield_!();
    println!("{}", matches!(o, Some(k) if k == n));
    yield_!();
    println!("{}", matches!(o, Some(n) if n > 2));
}
