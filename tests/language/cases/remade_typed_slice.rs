#[co::coroutine]
fn entry() {
    let v = vec![1, 2];
    let r: &[i32] = &v;
    yield_!();
    for x in r.iter() {
        yield_!();
        println!("{x}");
    }
}
