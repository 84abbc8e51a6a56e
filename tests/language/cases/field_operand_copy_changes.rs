#[co::coroutine]
fn entry() {
    let mut p = Vec2::new(1.0, 2.0);
    let r = p.x.max({
        p.x = 9.0;
        yield_!(slow(0.0))
    });
    let c = p.y < {
        p.y = 9.0;
        yield_!(slow(5.0))
    };
    println!("{r} {c} {p:?}");
}
