#[co::coroutine]
fn entry() {
    let x = String::from("a");
    let x = &x;
    yield_!();
    println!("{x}");
}
