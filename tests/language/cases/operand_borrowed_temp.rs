fn f(a: &Noisy, _b: i32) {
    a.touch()
}

#[co::coroutine]
fn entry() {
    f(&Noisy("a"), yield_!(slow(1)));
    println!("end");
    yield_!();
}
