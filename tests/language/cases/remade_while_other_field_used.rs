#[co::coroutine]
fn entry() {
    let mut p = Vec2::new(1.0, 2.0);
    let a = &mut p.x;
    for _ in 0..2 {
        yield_!();
        p.y += 1.0;
        *a += 1.0;
    }
    println!("{p:?}");
}
