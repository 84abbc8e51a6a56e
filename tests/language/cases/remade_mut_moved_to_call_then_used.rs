fn inc(n: &mut i32) {
    *n += 1
}

#[co::coroutine]
fn entry() {
    let mut a = 1;
    let r = &mut a;
    inc(r);
    yield_!();
    inc(r);
    yield_!();
    inc(r);
    println!("{a}");
}
