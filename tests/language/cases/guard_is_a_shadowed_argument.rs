#[co::coroutine]
fn f(_g: Noisy, n: i32) {
    let _g = Noisy("inner");
    let n = n + 1;
    yield_!();
    println!("{n}");
}

#[co::coroutine]
fn entry() {
    yield_!(f(Noisy("arg"), 1));
}
