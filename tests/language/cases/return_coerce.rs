#[co::coroutine]
fn f(c: bool) -> Box<dyn std::fmt::Debug> {
    if c {
        return Box::new(1);
    }
    yield_!();
    Box::new("a")
}

#[co::coroutine]
fn entry() {
    println!("{:?} {:?}", yield_!(f(true)), yield_!(f(false)));
}
