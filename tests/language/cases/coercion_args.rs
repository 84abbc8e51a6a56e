fn f(a: &[i32], b: &str, c: Box<dyn Fn(i32) -> i32>, d: i32) -> i32 {
    c(a[0] + b.len() as i32 + d)
}

#[co::coroutine]
fn entry() {
    let v = vec![1];
    let s = String::from("x");
    let r = f(&v, &s, Box::new(|x| x + 1), yield_!(slow(1)));
    println!("{r}");
}
