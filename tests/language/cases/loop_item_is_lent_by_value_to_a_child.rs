#[co::coroutine]
fn walk_to(p: Vec2) {
    yield_!();
    println!("{p:?}");
}

#[co::coroutine]
fn entry() {
    let path = [Vec2::new(1.0, 2.0), Vec2::new(3.0, 4.0)];
    for p in &path {
        yield_!(walk_to(*p));
    }
    for (i, &p) in path.iter().enumerate() {
        yield_!(walk_to(p));
        println!("{i}");
    }
    for p in path.iter().rev() {
        if p.x > 2.0 {
            continue;
        }
        yield_!(walk_to(*p));
    }
}
