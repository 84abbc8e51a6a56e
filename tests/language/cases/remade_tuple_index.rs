#[co::coroutine]
fn entry() {
    let mut t = (1, (2, 3));
    let r = &mut t.1.0;
    yield_!();
    *r += 1;
    println!("{t:?}");
}
