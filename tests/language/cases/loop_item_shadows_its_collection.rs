#[co::coroutine]
fn entry() {
    let v = vec![1, 2];
    for v in &v {
        yield_!();
        println!("{v}");
    }
    for x in &v {
        let v = *x;
        yield_!();
        println!("{v} {x}");
    }
}
