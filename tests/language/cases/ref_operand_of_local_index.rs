fn f(a: &i32, b: i32) -> i32 {
    a + b
}

#[co::coroutine]
fn entry() {
    let v = [1, 2];
    let mut i = 0;
    let r = f(&v[i], {
        i = 1;
        yield_!(slow(0))
    });
    println!("{r} {i}");
}
