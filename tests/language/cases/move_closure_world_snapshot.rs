#[co::coroutine]
fn bump(#[world] w: &mut World) -> i32 {
    yield_!();
    w.score += 1;
    w.score
}

fn f(c: impl Fn() -> i32, d: i32) -> i32 {
    c() * 10 + d
}

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let s = w.score;
    println!("{}", f(move || s, yield_!(bump())));
}
