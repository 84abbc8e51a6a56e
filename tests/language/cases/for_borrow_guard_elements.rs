#[co::coroutine]
fn entry() {
    let v = vec![Noisy("a"), Noisy("b")];
    for _ in &v {
        yield_!();
    }
    println!("end");
}
