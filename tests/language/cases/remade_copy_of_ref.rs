#[co::coroutine]
fn entry() {
    let s = String::from("x");
    let r = &s;
    let r2 = &r;
    yield_!();
    println!("{r} {r2}");
}
