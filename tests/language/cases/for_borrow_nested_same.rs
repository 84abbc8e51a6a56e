#[co::coroutine]
fn entry() {
    let v = vec![1, 2];
    for a in &v {
        for b in &v {
            yield_!();
            println!("{a} {b} {}", v.len());
        }
    }
}
