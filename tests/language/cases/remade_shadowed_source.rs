#[co::coroutine]
fn entry() {
    let x = 1;
    let r = &x;
    let x = 2;
    yield_!();
    let x2 = &x;
    let x = 3;
    yield_!();
    println!("{r} {x} {x2}");
}
