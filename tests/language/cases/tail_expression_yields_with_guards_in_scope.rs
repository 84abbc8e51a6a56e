#[co::coroutine]
fn f() -> usize {
    let _a = Noisy("a");
    {
        let _b = Noisy("b");
        yield_!(slow(1)) + traced(2)
    }
}

#[co::coroutine]
fn entry() {
    println!("{}", yield_!(f()));
}
