#[co::coroutine]
fn f(n: i32) -> impl Iterator<Item = i32> {
    yield_!();
    (0..n).map(|x| x * 2)
}

#[co::coroutine]
fn entry() {
    for x in yield_!(f(2)) {
        yield_!();
        println!("{x}");
    }
}
