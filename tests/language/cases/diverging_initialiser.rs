#[co::coroutine]
fn f(c: bool) -> i32 {
    let x: i32 = if c {
        yield_!();
        return 1;
    } else {
        yield_!();
        return 2;
    };
    #[allow(unreachable_code)]
    x
}

#[co::coroutine]
fn entry() {
    println!("{}", yield_!(f(true)));
}
