fn f(_a: Noisy, _b: i32, _c: Noisy, _d: i32) {}

#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    f(Noisy("a"), yield_!(slow(1)), Noisy("c"), yield_!(slow(2)));
    println!("end");
}
