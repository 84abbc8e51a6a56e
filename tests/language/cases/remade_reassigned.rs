#[co::coroutine]
fn entry() {
    let (a, b) = (1, 2);
    let mut r = &a;
    println!("{r}");
    r = &b;
    println!("{r}");
    yield_!();
    println!("{a} {b}");
}
