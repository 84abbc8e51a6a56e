#[co::coroutine]
fn entry() {
    let mut v = vec![1, 2, 3];
    while let Some(x) = v.pop()
        && yield_!(slow(x)) > 1
        && let y = x * 2
    {
        yield_!();
        println!("{x} {y}");
    }
}
