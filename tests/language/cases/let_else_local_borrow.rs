#[co::coroutine]
fn entry() {
    let v = vec![1];
    let Some(e) = v.first() else {
        yield_!();
        return;
    };
    println!("{e}");
    yield_!();
}
