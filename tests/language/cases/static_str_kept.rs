#[co::coroutine]
fn entry() {
    let name = if traced(true) { "a" } else { "b" };
    let r = &5;
    let o = &Some(1);
    let s: &[i32] = &[1, 2];
    yield_!();
    println!("{name} {r} {o:?} {s:?}");
}
