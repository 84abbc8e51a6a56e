macro_rules! t {
    ($e:expr) => {
        $e?
    };
}

#[co::coroutine]
fn f(o: Option<i32>) -> Option<i32> {
    let _g = Noisy("g");
    yield_!();
    let n = t!(o);
    yield_!();
    Some(n)
}

#[co::coroutine]
fn g() -> std::io::Result<i32> {
    yield_!();
    let n = t!("x".parse::<i32>().map_err(std::io::Error::other));
    Ok(n)
}

#[co::coroutine]
fn entry() {
    println!("{:?} {:?} {}", yield_!(f(None)), yield_!(f(Some(1))), yield_!(g()).is_ok());
}
