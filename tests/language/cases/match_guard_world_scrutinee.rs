#[co::coroutine]
fn bump(#[world] w: &mut World) -> bool {
    yield_!();
    w.score += 1;
    false
}

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    match w.score {
        0 if yield_!(bump()) => println!("a"),
        0 => println!("b"),
        _ => println!("c"),
    }
}
