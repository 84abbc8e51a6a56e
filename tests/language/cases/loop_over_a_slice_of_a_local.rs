#[co::coroutine]
fn entry() {
    let v = vec![1, 2, 3];
    let s: &[i32] = &v;
    for x in s {
        yield_!();
        println!("{x}");
    }
}
