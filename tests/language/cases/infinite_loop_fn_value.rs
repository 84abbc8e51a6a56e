#[co::coroutine]
fn f() -> i32 {
    let mut n = 0;
    loop {
        n += 1;
        yield_!();
        if n > 1 {
            return n;
        }
    }
}

#[co::coroutine]
fn entry() {
    println!("{}", yield_!(f()));
}
