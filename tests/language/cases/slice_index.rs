#[co::coroutine]
fn entry() {
    let v = vec![1, 2, 3];
    let s = &v[traced(1)..yield_!(slow(3))];
    println!("{s:?}");
    let t = String::from("abc");
    println!("{}", &t[..yield_!(slow(2))]);
}
