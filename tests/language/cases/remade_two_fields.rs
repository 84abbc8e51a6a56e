#[co::coroutine]
fn entry() {
    let mut p = Vec2::new(1.0, 2.0);
    let a = &mut p.x;
    let b = &mut p.y;
    yield_!();
    std::mem::swap(a, b);
    yield_!();
    *a += *b;
    println!("{p:?}");
}
