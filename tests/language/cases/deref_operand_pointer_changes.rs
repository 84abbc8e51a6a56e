fn f(a: &i32, b: i32) -> i32 {
    a + b
}

#[co::coroutine]
fn entry() {
    let mut p: &'static i32 = &1;
    let r = f(&*p, {
        p = &2;
        yield_!(slow(0))
    });
    println!("{r} {p}");
}
