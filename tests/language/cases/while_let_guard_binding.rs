#[co::coroutine]
fn entry() {
    let mut v = vec![Noisy("a"), Noisy("b")];
    while let Some(_g) = v.pop() {
        yield_!();
        println!("in");
    }
}
