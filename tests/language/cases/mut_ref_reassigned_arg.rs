#[co::coroutine]
fn f(mut s: &str) {
    while !s.is_empty() {
        let head = &s[..1];
        s = &s[1..];
        yield_!();
        println!("{head}");
    }
}

#[co::coroutine]
fn entry() {
    yield_!(f("ab"));
}
