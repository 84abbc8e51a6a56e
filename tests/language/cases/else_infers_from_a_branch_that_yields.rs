#[co::coroutine]
fn entry() {
    let mut target = None;
    for i in 0..2 {
        if i == 0 {
            yield_!();
            target = Some(Vec2::new(1.0, 2.0));
        } else if let Some(t) = target {
            println!("{}", t.x);
        }
    }
}
