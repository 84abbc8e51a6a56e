type R<T> = Result<T, Box<dyn std::error::Error>>;

#[co::coroutine]
fn f(s: &'static str) -> R<i32> {
    yield_!();
    let n: i32 = s.parse()?;
    yield_!();
    Ok(n)
}

#[co::coroutine]
fn entry() {
    println!("{:?} {:?}", yield_!(f("1")), yield_!(f("x")));
}
